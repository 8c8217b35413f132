// Reads a Clang command line for njcc.
//
// It understands only what decides the steps: the inputs, the output, how far to go, and the back
// end's options. Everything else is kept in order and handed to Clang, which also judges it.
#pragma once

#include "compiler/tools/back_end.h"

namespace nj {

struct Argument {
  enum class Kind : std::uint8_t {
    /// With its value, if that is a word of its own.
    Option,
    /// For Clang's front end.
    Source,
    /// For the back end alone.
    Ir,
    Assembly,
    /// Assembly for the C preprocessor.
    AssemblyWithMacros,
    /// An object, an archive or whatever else the linker may know.
    LinkerInput,
  };
  Kind kind;
  std::vector<std::string> words;
  /// From -x; empty if the file's name tells.
  std::string language;
};

struct CommandLine {
  /// From the earliest stop to the latest. FrontEnd is all that makes no machine code, such as -E.
  enum class Goal : std::uint8_t { FrontEnd, Assembly, Object, Executable };

  Goal goal = Goal::Executable;
  /// Without -o, -x, -c, -S and the back end's options.
  std::vector<Argument> arguments;
  /// Every word but the back end's options, with response files expanded.
  std::vector<std::string> forClang;
  std::string output;
  BackEndOptions backEnd;
  /// If the code is position-independent and no option says how: whether as -fPIC or as -fPIE.
  bool isForLibrary = false;

  /// The last option that is one of `names`, or empty. A name that ends in * is a prefix.
  std::string_view last(std::span<const std::string_view> names) const;
  std::string_view last(std::initializer_list<std::string_view> names) const {
    return last(std::span(names.begin(), names.size()));
  }
  /// Of each use of an option, in any of its forms, such as -I FOLDER and -IFOLDER.
  std::vector<std::string> values(std::string_view brief, const std::string& full) const;
  bool has(std::initializer_list<std::string_view> names) const { return !last(names).empty(); }
};

/// Whether it asks for a shared library or a position-independent executable.
bool isPositionIndependentLink(const CommandLine& line);

/// Whether it asks for debug information.
bool wantsDebugInformation(const CommandLine& line);
/// The last of -fPIC, -fno-pie and their kin, or empty.
std::string_view positionOption(const CommandLine& line);

CommandLine parseCommandLine(std::span<char*> words);

} // namespace nj
