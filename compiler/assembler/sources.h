// All the text that the assembler reads: files, and the expansions of macros.
//
// Each is kept as a copy of the same length in which comments are blanks and every statement ends
// in a newline. So a statement is a view, and a pointer into it is a place that can be reported.
// The buffers are numbered through, so that one 32-bit Origin names any byte of any of them.
#pragma once

#include "compiler/assembler/cursor.h"
#include "compiler/mc/object.h"

#include <optional>

namespace nj::assembler {

struct Buffer {
  /// A C preprocessor's `# 12 "file.c"`, which names the line after it.
  struct Marker {
    std::size_t offset;
    std::uint32_t line;
    /// Empty for the buffer's own name and lines.
    std::string file;
  };

  /// Of a file.
  std::string name;
  std::string original;
  std::string text;
  Origin start = 0;
  /// The statement that included or expanded it.
  Origin cause = 0;
  /// Of an expansion: the text that it repeats, and where that is.
  std::string_view body;
  Origin bodyOrigin = 0;
  std::vector<Marker> markers;
  /// The start of a comment that has no end.
  Origin openComment = 0;
  /// Made when first needed.
  mutable std::vector<std::uint32_t> lineStarts;

  bool isExpansion() const { return bodyOrigin != 0; }
  /// 0 if the pointer is not into `text`.
  Origin originOf(const char* place) const;
};

struct SourceLine {
  std::string_view file;
  std::uint32_t line;
};

class Sources {
public:
  explicit Sources(char comment) : comment_(comment) {}

  const Buffer& addFile(std::string name, std::string text, Origin cause);
  const Buffer& addExpansion(std::string text, std::string_view body, Origin bodyOrigin,
                             Origin cause);

  /// For an expansion, the line of the macro's body.
  SourceLine lineOf(Origin origin) const;
  /// The statement in a file that led to it.
  Origin outermost(Origin origin) const;
  /// `file:line:column: severity: message`, the line, a caret, and what led there.
  std::string describe(Origin origin, std::string_view severity, std::string_view message) const;

private:
  const Buffer& add(Buffer buffer);
  const Buffer& bufferOf(Origin origin) const;

  char comment_;
  std::deque<Buffer> buffers_;
  std::uint64_t next_ = 1;
};

/// Makes comments blank and separators newlines, and collects line markers.
void stripComments(Buffer& buffer, char comment);

} // namespace nj::assembler
