// Files and child processes. Failures are thrown, with the path and the reason.
#pragma once

#include <string>
#include <vector>

namespace nj {

/// "-" is standard input.
std::string readFile(const std::string& path);
/// "-" is standard output. A file that could not be written whole is removed.
void writeFile(const std::string& path, std::string_view bytes);
/// Does nothing to devices such as /dev/null.
void removeIfRegular(const std::string& path);
/// Removes the output of an earlier run, which must not pass for the result if this one fails.
/// Refuses if it is the input.
void clearOutput(const std::string& input, const std::string& output);

/// Has the kernel back the next `bytes` of the heap with huge pages, where it can. Memory is still
/// taken only when it is touched.
void preferHugePages(std::size_t bytes);

/// Returns the exit status. With `output`, collects the child's standard output there.
int runCommand(const std::vector<std::string>& command, std::string* output = nullptr);

class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

private:
  std::string path_;
};

} // namespace nj
