// What nj-llc and njcc share: the back end's options, and one way from IR to a finished file.
#pragma once

#include "compiler/codegen/compile.h"

#include <functional>

namespace nj {

struct BackEndOptions {
  OutputOptions output;
  PassOptions passes;
  /// Overrides the module's.
  std::string triple;
};

/// The target of a module that names none, and of njcc without --target.
constexpr std::string_view defaultTriple = "armv6-unknown-linux-gnueabi";

/// Returns false if the argument is none of the back end's. Throws if its value is wrong.
bool parseBackEndOption(std::string_view argument, BackEndOptions& options);
/// The options and the passes.
std::string backEndHelp();

/// `ir` is bitcode or text, and `name` is for messages. The module is never destroyed: that would
/// add a quarter to the time it took to read.
std::string compileIr(const std::string& ir, const std::string& name,
                      const BackEndOptions& options);

/// The exit status of `tool`, or 1 after printing what it threw.
int reportingErrors(std::string_view toolName, const std::function<int()>& tool);

} // namespace nj
