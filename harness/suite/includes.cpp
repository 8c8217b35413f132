#include "harness/suite/includes.h"

namespace nightjar {
namespace {

/// The values of an option that is written "-Ivalue" or "-I" "value".
Strings optionValues(const Strings& flags, std::string_view option) {
  Strings values;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == option && i + 1 < flags.size())
      values.push_back(flags[++i]);
    else if (flags[i].starts_with(option))
      values.push_back(flags[i].substr(option.size()));
  }
  return values;
}

/// The names after #include. An empty name stands for one that a macro gives.
Strings includedNames(const std::string& text) {
  Strings names;
  for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1)) {
    const std::size_t word = text.find_first_not_of(" \t", at + 1);
    if (word == std::string::npos || text.compare(word, 7, "include") != 0)
      continue;
    const std::string rest = trim(text.substr(word + 7, text.find('\n', word) - word - 7));
    const bool literal = rest.starts_with('"') || rest.starts_with('<');
    names.push_back(literal ? rest.substr(1, rest.find_first_of("\">", 1) - 1) : "");
  }
  return names;
}

} // namespace

std::set<Path> filesRead(const Program& program) {
  Strings searched;
  for (const char* option : {"-I", "-iquote", "-isystem"})
    append(searched, optionValues(program.flags, option));

  std::set<Path> found;
  std::set<Path> seen;
  std::vector<Path> pending;
  const auto consider = [&](const Path& file) {
    if (isFile(program.folder / file) && seen.insert(fs::canonical(program.folder / file)).second) {
      found.insert(file);
      pending.push_back(file);
    }
  };
  for (const Strings& roots : {program.sources, optionValues(program.flags, "-include")})
    for (const std::string& root : roots)
      consider(root);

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
          if (contains({".h", ".inc", ".def"}, neighbour.extension().string()))
            consider(folder / neighbour.filename());
      }
    }
  }
  return found;
}

} // namespace nightjar
