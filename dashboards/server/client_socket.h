// One client's connection, for the HTTP library to read and write.
//
// The library's own has no bound on a request's head or on the time that it takes, and closes while
// a refused client is still sending, which then sees a reset in place of our reason.
#pragma once

#include "harness/support/files.h"
#include "harness/support/stopwatch.h"

#include <httplib.h>

namespace nightjar::server {

class ClientSocket final : public httplib::Stream {
public:
  explicit ClientSocket(int socket) : socket_(socket) {}

  /// The head has been read; the body may have so many bytes.
  void expectBody(std::size_t bytes);
  /// Ends the reply, and drops what the client still sends, for a short while.
  void finish();

  bool is_readable() const override;
  bool is_writable() const override;
  ssize_t read(char* bytes, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  void get_remote_ip_and_port(std::string& ip, int& port) const override;
  void get_local_ip_and_port(std::string& ip, int& port) const override;
  socket_t socket() const override { return socket_.get(); }

private:
  bool waitFor(short event, double seconds) const;

  Descriptor socket_;
  Stopwatch age_;
  /// What the client may still send, and by which age.
  std::size_t allowance_ = std::size_t{64} << 10;
  double deadline_ = 10;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{32} << 10);
  std::string_view unread_;
};

} // namespace nightjar::server
