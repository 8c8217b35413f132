// A libFuzzer target for the assembler and the disassembler; compiler/fuzz/run builds and runs it.
//
// The first byte chooses the target and the mode, and the rest is the input. Any input may be
// refused, but only in the two ways that the tools report as the user's fault.
#include "compiler/assembler/assemble.h"
#include "compiler/support/error.h"
#include "compiler/target/target.h"

namespace {

enum Mode : std::uint8_t { Object, DebugObject, Encodings, RawBytes, WrittenBytes, ModeCount };

std::string asNumbers(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes)
    text += std::to_string(byte) + " ";
  return text;
}

void exercise(const nj::Emitter& emitter, Mode mode, std::string input) {
  // With a small budget, it takes an input that escapes the budget to reach libFuzzer's limits.
  const nj::assembler::Options options{.printsText = mode >= Encodings,
                                       .showsEncoding = mode >= Encodings,
                                       .describesSource = mode == DebugObject,
                                       .isPositionIndependent = mode == DebugObject,
                                       .readsFiles = false,
                                       .budget = 1 << 18,
                                       .onWarnings = [](const std::string&) {}};
  if (mode >= RawBytes)
    input = nj::assembler::disassemble(mode == RawBytes ? asNumbers(input) : input, "input",
                                       emitter, options);
  // What the disassembler prints reaches more of a target's parser than mutated text does.
  nj::assembler::assemble(input, "input", emitter, options);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0)
    return 0;
  const auto targets = nj::allTargets();
  try {
    exercise(targets[data[0] / ModeCount % targets.size()]->emitter,
             static_cast<Mode>(data[0] % ModeCount), std::string(data + 1, data + size));
  } catch (const nj::assembler::Rejected&) {
    return 0;
  } catch (const nj::Unsupported&) {
    return 0;
  }
  return 0;
}
