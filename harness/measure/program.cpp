#include "harness/measure/program.h"

#include <algorithm>

namespace nightjar {

bool Program::hasCxxSource() const {
  return std::ranges::any_of(sources, isCxxSource);
}

bool isCxxSource(const Path& source) {
  return contains({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP", ".ii"},
                  source.extension().string());
}

} // namespace nightjar
