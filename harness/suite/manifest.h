// Reads suite.toml, as far as that needs none of the files that it names.
#pragma once

#include "harness/config/config.h"
#include "harness/config/toml_table.h"
#include "harness/measure/program.h"
#include "harness/suite/download.h"

namespace nightjar {

/// A line of a `for_each` list. Without a name it leaves every text as it is.
struct ManifestRow {
  std::string name;
  Strings rest;

  std::string fill(const std::string& text) const {
    return name.empty() ? text
                        : replaceAll(replaceAll(text, "{name}", name), "{rest}", join(rest, " "));
  }

  /// An item that is just "{rest}" becomes one item for each word.
  Strings fill(const Strings& texts) const {
    Strings filled;
    for (const std::string& text : texts)
      append(filled, !name.empty() && text == "{rest}" ? rest : Strings{fill(text)});
    return filled;
  }
};

/// A [[program]], a [[benchmark]] or the [cmake].
struct ManifestEntry {
  TomlTable table;
  ManifestRow row;
  /// Without its files, which may have to be downloaded first.
  Program program;
  std::vector<Download> downloads;
};

std::vector<ManifestEntry> readManifest(const SuiteReference& suite);

} // namespace nightjar
