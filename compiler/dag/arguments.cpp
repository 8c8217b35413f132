#include "compiler/dag/arguments.h"

#include "compiler/support/error.h"

#include <algorithm>

namespace nj::dag {

void ArgumentPlaces::alignRegisters(unsigned alignment) {
  if (alignment > target_.wordBytes)
    usedIntegers_ = std::min(usedIntegers_ + usedIntegers_ % 2, integers_.size());
}

std::uint32_t ArgumentPlaces::onStack(std::uint64_t bytes, unsigned alignment) {
  const std::uint32_t step =
      std::clamp<unsigned>(alignment, target_.wordBytes, convention_.mostAlignment);
  const std::uint32_t offset = (stackBytes_ + step - 1) / step * step;
  if (offset + bytes > INT32_MAX / 2)
    throw Unsupported("a call with more than 1 GiB of arguments");
  stackBytes_ = offset + bytes;
  return offset;
}

ArgumentPlaces::Place ArgumentPlaces::next(Type type, unsigned alignment) {
  if (type.isFloat()) {
    for (const Register reg : type.bits() == 32 ? convention_.singles : convention_.doubles) {
      if ((target_.registers[reg].units & usedFloats_) == 0) {
        usedFloats_ |= target_.registers[reg].units;
        return {reg};
      }
    }
    // Once a float has gone on the stack, no later one fills a gap in the registers.
    usedFloats_ = ~UnitMask{0};
  } else {
    if (convention_.alignsRegisterPairs)
      alignRegisters(alignment);
    if (usedIntegers_ < integers_.size())
      return {integers_[usedIntegers_++]};
  }
  return {noRegister, onStack(type.bits() / 8, alignment)};
}

ArgumentPlaces::Spread ArgumentPlaces::nextAggregate(std::uint64_t bytes, unsigned alignment) {
  const std::uint64_t words = (bytes + target_.wordBytes - 1) / target_.wordBytes;
  if (words == 0)
    return {{}, stackBytes_};
  std::span<const Register> registers;
  if (convention_.splitsAggregates) {
    // In any convention, since the callee stores these registers to get the aggregate's address.
    alignRegisters(alignment);
    // Its two parts must be able to meet in the callee's frame.
    if (words > freeIntegers().size() && stackBytes_ != 0)
      usedIntegers_ = integers_.size();
    registers = freeIntegers().first(std::min<std::size_t>(words, freeIntegers().size()));
    usedIntegers_ += registers.size();
  }
  if (registers.size() == words)
    return {registers, stackBytes_};
  return {registers, onStack((words - registers.size()) * target_.wordBytes, alignment)};
}

} // namespace nj::dag
