// Checks samples of a target's instruction rows three ways: llvm-mc and our own assembler must both
// encode each text to its bytes, and the bytes must disassemble to the text.
#pragma once

#include "compiler/assembler/assemble.h"
#include "compiler/assembler/syntax.h"
#include "compiler/mc/emitter.h"
#include "compiler/target/target.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace nj {

struct RowSample {
  std::string_view row;
  /// One instruction, without labels. A tab counts as a blank.
  std::string text;
  std::string bytes;
};

struct RowOracle {
  std::string triple;
  std::string cpu;
  /// More options for llvm-mc, and directives that both assemblers get first.
  std::string flags = {};
  std::string preamble = {};
};

namespace row_oracle {

/// The .text of the object that `command` makes of a file with these contents on its input.
inline std::string codeFrom(const std::string& command, const std::string& contents) {
  const std::string base = testing::TempDir() + "row-oracle-" + std::to_string(getpid());
  std::ofstream(base + ".in") << contents;
  const std::string pipeline = command + " <" + base +
                               ".in | " LLVM_TOOLS "/llvm-objcopy -O binary -j .text - " + base +
                               ".bin";
  // NOLINTNEXTLINE(bugprone-command-processor)
  EXPECT_EQ(std::system(pipeline.c_str()), 0) << command;
  std::ostringstream bytes;
  bytes << std::ifstream(base + ".bin").rdbuf();
  std::filesystem::remove(base + ".in");
  std::filesystem::remove(base + ".bin");
  return bytes.str();
}

/// Stops at the first sample that differs, since those after it may only be displaced.
inline void expectCode(std::string_view code, std::span<const RowSample> samples,
                       std::string_view assembler) {
  for (const RowSample& sample : samples) {
    ASSERT_EQ(code.substr(0, sample.bytes.size()), sample.bytes)
        << assembler << " on " << sample.row << ": " << sample.text;
    code.remove_prefix(sample.bytes.size());
  }
}

inline std::string withBlanks(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  return text;
}

} // namespace row_oracle

inline void expectRowsAgree(const RowOracle& oracle, std::span<const RowSample> samples) {
  using namespace row_oracle;
  ASSERT_FALSE(samples.empty());
  const Emitter& emitter = findTarget(oracle.triple).emitter;
  std::string source = oracle.preamble + "\n";
  for (const RowSample& sample : samples) {
    source += sample.text + "\n";
    const auto back = emitter.syntax()->disassemble(sample.bytes, oracle.cpu);
    EXPECT_EQ(back ? withBlanks(back->text) : "nothing", withBlanks(sample.text)) << sample.row;
    EXPECT_EQ(back ? back->bytes : 0, sample.bytes.size()) << sample.row;
  }
  const std::string llvm = LLVM_TOOLS "/llvm-mc -filetype=obj -no-warn -triple=" + oracle.triple +
                           (oracle.cpu.empty() ? " " : " -mcpu=" + oracle.cpu + " ") + oracle.flags;
  expectCode(codeFrom(llvm, source), samples, "llvm-mc");
  assembler::Options options;
  options.cpu = oracle.cpu;
  options.hidesWarnings = true;
  expectCode(codeFrom("cat", assembler::assemble(source, "samples.s", emitter, options)), samples,
             "our assembler");
}

} // namespace nj
