// How a file declares its subcommand and options. CLI11 does the parsing, but takes long to
// compile, so only options.cpp sees it.
#pragma once

#include "harness/support/text.h"

#include <cstdint>
#include <functional>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace nightjar::cli {

/// The options that every command takes.
struct Options {
  std::string config = "nightjar.toml";
  bool json = false;
  bool quiet = false;
};

/// Returns the exit status.
using Handler = std::function<int(const Options&)>;

class Option {
public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option needs(Option other) const;
  Option excludes(Option other) const;
  Option oneOf(const Strings& words) const;
  Option positive() const;
  Option notNegative() const;

private:
  CLI::Option* option_;
};

/// What the command line asks for.
struct Invocation {
  Options options;
  Handler handler;
};

/// A name that does not start with a dash is an argument. `type` is the word that stands for the
/// value in the help. The variables must outlive the parsing.
class Command {
public:
  Command(CLI::App& app, Invocation& invocation) : app_(&app), invocation_(&invocation) {}

  Command add(const char* name, const char* summary, Handler handler, const char* examples) const;
  /// A command that only holds others.
  Command addGroup(const char* name, const char* summary, const char* examples) const;

  /// Leaves it out of the help.
  Command hide() const;

  Option option(const char* name, std::string& value, const char* type, const char* help) const;
  /// An option that may be repeated, or an argument that takes all that are left.
  Option option(const char* name, Strings& values, const char* type, const char* help) const;
  Option option(const char* name, double& value, const char* type, const char* help) const;
  Option option(const char* name, int& value, const char* type, const char* help) const;
  Option option(const char* name, std::int64_t& value, const char* type, const char* help) const;
  /// Sets `value` to the opposite of what it is now.
  Option flag(const char* name, bool& value, const char* help) const;

private:
  CLI::App* app_;
  Invocation* invocation_;
};

/// One of these at file scope adds that file's commands. The help lists them by `rank`.
struct Declaration {
  Declaration(int rank, void (*declare)(const Command& root));
};

/// Throws an InputError. If the help or the version is asked for, the handler prints it.
void parseCommandLine(int argc, char** argv, Invocation& invocation);

} // namespace nightjar::cli
