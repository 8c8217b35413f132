#include "harness/suite/includes.h"

namespace nightjar {
namespace {

const Strings searchOptions = {"-I", "-iquote", "-isystem", "-idirafter", "--include-directory="};
const Strings includeOptions = {"-include", "-imacros", "--include="};
const Strings otherOptions = {
    "-L", "-T", "@", "-fprofile-use=", "-fprofile-instr-use=", "-fprofile-sample-use="};

/// Calls `visit` with each flag that holds the value of one of the options, written "-Ivalue" or
/// "-I" "value", and with where in the flag the value starts.
template <typename Flags, typename Visit>
void visitValues(Flags& flags, const Strings& options, Visit visit) {
  for (std::size_t i = 0; i < flags.size(); ++i) {
    for (const std::string& option : options) {
      if (!flags[i].starts_with(option))
        continue;
      if (flags[i] != option)
        visit(flags[i], option.size());
      else if (i + 1 < flags.size())
        visit(flags[++i], 0);
      break;
    }
  }
}

Strings optionValues(const Strings& flags, const Strings& options) {
  Strings values;
  visitValues(flags, options, [&](const std::string& flag, std::size_t start) {
    values.push_back(flag.substr(start));
  });
  return values;
}

/// The libraries that are found through -L, and the files that other options name.
Strings otherFiles(const Program& program, const Strings& flags) {
  Strings files = optionValues(flags, otherOptions);
  Strings libraries = program.libraries;
  append(libraries, optionValues(flags, {"-l"}));
  for (const Path folder : optionValues(flags, {"-L"}))
    for (const std::string& library : libraries)
      for (const char* extension : {".a", ".so"})
        files.push_back(folder / ("lib" + library + extension));
  return files;
}

/// The names after #include. An empty name stands for one that a macro gives.
Strings includedNames(const std::string& text) {
  Strings names;
  for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1)) {
    const std::size_t word = text.find_first_not_of(" \t", at + 1);
    if (word == std::string::npos || text.compare(word, 7, "include") != 0)
      continue;
    std::string rest = trim(text.substr(word + 7, text.find('\n', word) - word - 7));
    if (rest.starts_with("_next"))
      rest = trim(rest.substr(5));
    const bool literal = rest.starts_with('"') || rest.starts_with('<');
    names.push_back(literal ? rest.substr(1, rest.find_first_of("\">", 1) - 1) : "");
  }
  return names;
}

} // namespace

Strings pathsNamed(const Strings& flags) {
  Strings paths;
  for (const Strings* options : {&searchOptions, &includeOptions, &otherOptions})
    append(paths, optionValues(flags, *options));
  return paths;
}

Strings withAbsolutePaths(Strings flags, const Path& folder) {
  for (const Strings* options : {&searchOptions, &includeOptions, &otherOptions})
    visitValues(flags, *options, [&](std::string& flag, std::size_t start) {
      if (std::error_code absent; fs::exists(folder / flag.substr(start), absent))
        flag = flag.substr(0, start) + absolutePath(flag.substr(start), folder).string();
    });
  return flags;
}

std::set<Path> filesRead(const Program& program, const Strings& moreFlags) {
  Strings flags = moreFlags;
  for (const Strings* own :
       {&program.flags, &program.cFlags, &program.cxxFlags, &program.libraries})
    append(flags, *own);
  for (const std::string& responses : optionValues(flags, {"@"}))
    if (isFile(program.folder / responses))
      append(flags, splitWords(readFile(program.folder / responses)));
  const Strings searched = optionValues(flags, searchOptions);

  std::set<Path> found;
  std::set<Path> seen;
  std::vector<Path> pending;
  const auto consider = [&](const Path& file) {
    if (isFile(program.folder / file) && seen.insert(fs::canonical(program.folder / file)).second) {
      found.insert(file);
      pending.push_back(file);
    }
  };
  for (const std::string& source : program.sources)
    consider(source);
  for (const std::string& header : optionValues(flags, includeOptions)) {
    consider(header);
    for (const Path folder : searched)
      consider(folder / header);
  }
  for (const std::string& file : otherFiles(program, flags))
    if (isFile(program.folder / file))
      found.insert(file);

  while (!pending.empty()) {
    const Path file = pending.back();
    pending.pop_back();
    Strings folders = searched;
    folders.push_back(file.parent_path());
    for (const std::string& name : includedNames(readFile(program.folder / file))) {
      for (const Path folder : folders) {
        if (!name.empty()) {
          consider(folder / name);
          continue;
        }
        for (const Path& neighbour : listFolder(program.folder / folder))
          if (contains({".h", ".hh", ".hpp", ".hxx", ".inc", ".def"},
                       neighbour.extension().string()))
            consider(folder / neighbour.filename());
      }
    }
  }
  return found;
}

} // namespace nightjar
