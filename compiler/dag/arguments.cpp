#include "compiler/dag/arguments.h"

#include "compiler/support/error.h"

#include <algorithm>

namespace nj::dag {

void ArgumentPlaces::alignRegisters(unsigned alignment) {
  if (alignment > target_.wordBytes)
    usedIntegers_ = std::min(usedIntegers_ + usedIntegers_ % 2, registers_.integers.size());
}

std::uint32_t ArgumentPlaces::onStack(std::uint64_t bytes, unsigned alignment) {
  const auto roundUp = [](std::uint64_t value, unsigned step) {
    return (value + step - 1) / step * step;
  };
  const std::uint32_t offset =
      roundUp(stackBytes_, std::max<unsigned>(alignment, target_.wordBytes));
  if (offset + bytes > INT32_MAX / 2)
    throw Unsupported("a call with more than 1 GiB of arguments");
  stackBytes_ = offset + roundUp(bytes, target_.wordBytes);
  stackAlignment_ = std::max(stackAlignment_, alignment);
  return offset;
}

Register ArgumentPlaces::nextInteger(unsigned alignment) {
  if (convention_.alignsRegisterPairs)
    alignRegisters(alignment);
  // LLVM 19 leaves the last register unused then, even by later arguments.
  if (convention_.keepsPairsTogether && alignment > target_.wordBytes && freeIntegers().size() == 1)
    ++usedIntegers_;
  return freeIntegers().empty() ? noRegister : registers_.integers[usedIntegers_++];
}

Register ArgumentPlaces::nextFloat(Type type) {
  const std::span<const Register> list = type.isVector()     ? registers_.vectors
                                         : type.bits() == 32 ? registers_.singles
                                         : type.bits() == 64 ? registers_.doubles
                                                             : registers_.extendeds;
  if (list.empty())
    return noRegister;
  if (sharesPositions_)
    return usedIntegers_ < list.size() ? list[usedIntegers_++] : noRegister;
  for (const Register reg : list) {
    if ((target_.registers[reg].units & usedFloats_) == 0) {
      usedFloats_ |= target_.registers[reg].units;
      ++floatCount_;
      return reg;
    }
  }
  // Once a float has gone on the stack, no later one fills a gap in the registers.
  usedFloats_ = ~UnitMask{0};
  return noRegister;
}

ArgumentPlaces::Place ArgumentPlaces::next(Type type, unsigned alignment) {
  if (const Register reg = type.isInteger() ? nextInteger(alignment) : nextFloat(type);
      reg != noRegister)
    return {reg};
  return {noRegister,
          onStack(type.bits() / 8, std::min<unsigned>(alignment, convention_.mostAlignment))};
}

ArgumentPlaces::Spread ArgumentPlaces::nextAggregate(std::uint64_t bytes, unsigned alignment) {
  const std::uint64_t words = (bytes + target_.wordBytes - 1) / target_.wordBytes;
  if (words == 0)
    return {{}, stackBytes_};
  if (alignment > convention_.mostAggregateAlignment)
    throw Unsupported("a byval argument aligned to more than " +
                      std::to_string(convention_.mostAggregateAlignment) + " bytes");
  std::span<const Register> registers;
  if (convention_.splitsAggregates) {
    // In any convention, since the callee stores these registers to get the aggregate's address.
    alignRegisters(alignment);
    // Its two parts must be able to meet in the callee's frame.
    if (words > freeIntegers().size() && stackBytes_ != 0)
      usedIntegers_ = registers_.integers.size();
    registers = freeIntegers().first(std::min<std::size_t>(words, freeIntegers().size()));
    usedIntegers_ += registers.size();
  }
  if (registers.size() == words)
    return {registers, stackBytes_};
  return {registers, onStack((words - registers.size()) * target_.wordBytes, alignment)};
}

} // namespace nj::dag
