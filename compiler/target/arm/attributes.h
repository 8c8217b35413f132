// The build attributes, by which an object tells the linker its processor and ABI, as the "Addenda
// to the ABI for the Arm Architecture" give them.
#pragma once

#include "compiler/assembler/syntax.h"
#include "compiler/target/arm/processors.h"

#include <map>

namespace nj::arm {

class BuildAttributes {
public:
  void set(std::uint32_t tag, std::uint64_t number) { values_[tag] = {number, {}}; }
  void setProcessor(std::string_view name);
  /// These two give the tags that are not set by the end.
  void setArchitecture(const Architecture& architecture) { architecture_ = &architecture; }
  void setFloatUnit(const FloatUnit& unit) { floatUnit_ = &unit; }
  /// The architecture that the object claims, whatever its instructions need.
  void setClaimed(const Architecture& architecture) { claimed_ = &architecture; }
  /// The operands of `.eabi_attribute`.
  void read(assembler::Host& host, assembler::Cursor& cursor);

  /// Adds .ARM.attributes, unless there are none.
  void write(Object& object);

private:
  struct Value {
    std::uint64_t number;
    std::string text;
  };

  void addDefaults();

  std::map<std::uint32_t, Value> values_;
  const Architecture* architecture_ = nullptr;
  const Architecture* claimed_ = nullptr;
  const FloatUnit* floatUnit_ = nullptr;
};

} // namespace nj::arm
