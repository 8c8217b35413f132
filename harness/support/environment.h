// The environments that children get. None holds a GIT_* variable, which would point a build's git
// at another repository, or anything that opens the database.
#pragma once

#include <map>
#include <string>

namespace nightjar {

using Environment = std::map<std::string, std::string>;

/// Our own environment, less those variables.
Environment inheritedEnvironment();

/// The same on every machine and for every user, so that counts are too.
Environment fixedEnvironment();

} // namespace nightjar
