#include "harness/store/explanation.h"

namespace nightjar {

Strings Explanation::blamedFiles() const {
  Strings names;
  for (const ExplainedFile& file : files)
    if (file.blamed)
      names.push_back(file.source);
  return names;
}

Strings Explanation::blamedFunctions() const {
  Strings names;
  for (const ExplainedFunction& function : functions)
    if (function.blamed)
      names.push_back(function.name);
  return names;
}

bool Explanation::namesAnything() const {
  return !blamedFiles().empty() || !blamedFunctions().empty() || !pass.name.empty();
}

} // namespace nightjar
