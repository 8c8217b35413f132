// Asks objdump for the code of an object's functions, once an object.
#pragma once

#include "bisect/explain/listing.h"
#include "harness/support/files.h"

namespace nightjar::explain {

class Disassembler {
public:
  /// `triple` names the cross tools to try first; it may be empty.
  explicit Disassembler(std::string triple) : triple_(std::move(triple)) {}

  /// Empty if the object has no such function. Throws an Obstacle if no tool can read the object.
  Listing listing(const Path& object, const std::string& function);

private:
  std::map<std::string, Listing> read(const Path& object) const;

  std::string triple_;
  std::map<Path, std::map<std::string, Listing>> listings_;
};

} // namespace nightjar::explain
