#include "dashboards/server/client_socket.h"

#include "harness/support/interrupt.h"

#include <algorithm>
#include <array>

#include <poll.h>

namespace nightjar::server {
namespace {

constexpr double silenceSeconds = 30;
constexpr double bodySeconds = 600;
constexpr double lingerSeconds = 5;

} // namespace

void ClientSocket::expectBody(std::size_t bytes) {
  allowance_ = bytes;
  deadline_ = bodySeconds;
}

bool ClientSocket::waitFor(short event, double seconds) const {
  // Once the server is told to stop, it waits for no client, but serves those that are ready.
  std::array<pollfd, 2> watched = {{{socket(), event, 0}, {interruptDescriptor(), POLLIN, 0}}};
  const auto wait = [&](nfds_t count, double longest) {
    while (poll(watched.data(), count, static_cast<int>(std::max(longest, 0.0) * 1000)) < 0)
      if (errno != EINTR)
        return false;
    return watched[0].revents != 0;
  };
  return wait(2, seconds) || (watched[1].revents != 0 && wait(1, std::min(seconds, 0.25)));
}

bool ClientSocket::is_readable() const {
  const double left = deadline_ - age_.seconds();
  return !unread_.empty() || (left > 0 && waitFor(POLLIN, std::min(silenceSeconds, left)));
}

bool ClientSocket::is_writable() const {
  return waitFor(POLLOUT, silenceSeconds);
}

ssize_t ClientSocket::read(char* bytes, std::size_t size) {
  if (unread_.empty()) {
    if (!is_readable())
      return -1;
    const ssize_t received = recv(socket(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (received <= 0)
      return received;
    unread_ = {buffer_.data(), static_cast<std::size_t>(received)};
  }
  const std::size_t taken = unread_.copy(bytes, std::min(size, allowance_));
  unread_.remove_prefix(taken);
  allowance_ -= taken;
  return taken > 0 ? static_cast<ssize_t>(taken) : -1;
}

ssize_t ClientSocket::write(const char* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t sent = send(socket(), bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
      done += sent;
    else if (errno != EAGAIN || !is_writable())
      return -1;
  }
  return static_cast<ssize_t>(size);
}

void ClientSocket::finish() {
  shutdown(socket(), SHUT_WR);
  for (const Stopwatch lingered; lingered.seconds() < lingerSeconds && waitFor(POLLIN, 1);)
    if (recv(socket(), buffer_.data(), buffer_.size(), MSG_DONTWAIT) <= 0)
      break;
}

// No decision depends on either address.

void ClientSocket::get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
void ClientSocket::get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}

} // namespace nightjar::server
