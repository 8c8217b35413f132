#include "compiler/machine/parse.h"
#include "compiler/machine/print.h"
#include "compiler/machine/verify.h"
#include "compiler/target/arm/instructions.h"

#include <gtest/gtest.h>

namespace nj {
namespace {

const std::string ssa = R"(function f: ssa, arguments r0
slot0: local, 8 bytes, aligned 4
bb0: frequency 1, to bb1 1
  %0:core = COPY r0
  %1:double = VLDRD aligned 4 slot0, 0
  B bb1
bb1: frequency 8, to bb1 0.875, bb2 0.125
  %2:core = PHI %0, bb0, %4, bb1
  %3:core = SUBri flags %2, 1
  %4:core = MOVi if mi 0, tied0 %3
  B if ne bb1
  B bb2
bb2: frequency 1
  r0 = COPY %4
  BL @0+4, clobbers 0x500f, r0, def r0
  %5:core = COPY r0
  r0 = COPY %5
  RET r0
)";

const std::string allocated = R"(function f: allocated, kills, arguments r0 r1 r2 s0 s1
slot0: spill, 4 bytes, aligned 4
bb0: frequency 1, to bb1 0.5, bb2 0.5
  STRi aligned 4 kill r1, slot0, 0
  early r2 = STRpost r0, kill tied0 r2, 4
  CMPri kill r0, 0
  B if eq bb2
  B bb1
bb1: frequency 0.5, to bb2 1
  dead r3, r2 = VMOVRRD kill d0
  B bb2
bb2: frequency 1
  r1 = LDRi aligned 4 slot0, 0
  r0 = ADDrr kill r1, kill r2
  RET kill r0
)";

const std::string laidOut = R"(function f: laid-out, arguments r0
bb0: frequency 1, to bb1 0.5
  CMPri r0, 0
  RET if eq r0
  r1 = MOVi if lt 1
  r1 = MOVi if ge 2
bb1: frequency 0.5
  r0 = MOVr r1
  RET r0
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string findings(const std::string& text) {
  Function function(arm::description);
  parseFunction(text, function);
  std::string all;
  for (const std::string& message : verifyFunction(function))
    all += message + '\n';
  return all;
}

struct Breakage {
  const char* from;
  const char* to;
  const char* finding;
};

void expectFindings(const std::string& text, std::initializer_list<Breakage> breakages) {
  EXPECT_EQ(findings(text), "");
  for (const Breakage& breakage : breakages) {
    const std::string found = findings(replaced(text, breakage.from, breakage.to));
    EXPECT_NE(found.find(breakage.finding), std::string::npos)
        << breakage.from << " -> " << breakage.to << " gives: " << found;
  }
}

TEST(MachineText, PrintsWhatItParsed) {
  Function function(arm::description);
  for (const std::string& text : {ssa, allocated, laidOut}) {
    parseFunction(text, function);
    EXPECT_EQ(printFunction(function, {}), text);
  }
}

TEST(MachineText, RefusesWhatItCannotRead) {
  Function function(arm::description);
  for (const char* text : {"RET", "bb0:\n  JUMP", "bb0:\n  r99 = MOVi 1", "bb0: to bb1", "bbx:"})
    EXPECT_THROW(parseFunction(text, function), std::invalid_argument) << text;
}

TEST(MachineVerifier, ChecksTheGraph) {
  expectFindings(ssa, {{"  B bb1\n", "  B bb2\n", "successors are not"},
                       {"  B bb2\n", "", "does not end in"},
                       {"B if ne", "B", "follows an unconditional"},
                       {"  B bb2\n", "  CMPri %4, 0\n  B bb2\n", "follows a terminator"},
                       {"  %2:core", "  CMPri %0, 0\n  %2:core", "start of its block"},
                       {"to bb1 1", "to bb1 1, bb7 0", "not in the layout"}});
}

TEST(MachineVerifier, ChecksOperands) {
  expectFindings(ssa, {{"flags %2, 1", "flags %1, 1", "must be of class core"},
                       {"flags %2, 1", "flags %2, %2", "wrong kind"},
                       {"flags %2, 1", "flags %2", "too few"},
                       {"flags %2, 1", "flags %2, 1, 1", "one too many"},
                       {"COPY %4", "COPY %1", "of one class"},
                       {"0, tied0 %3", "0", "needs a tied use"},
                       {"VLDRD", "VLDRD flags", "cannot set the flags"},
                       {"slot0, 0", "slot1, 0", "does not exist"}});
  expectFindings(allocated, {{"tied0 r2", "tied0 r4", "must have the register"},
                             {"STRpost r0", "STRpost r2", "early def"},
                             {"dead r3, r2", "r2, r2", "overlaps another def"},
                             {"kill r1, kill r2", "%0, kill r2", "does not exist"}});
}

TEST(MachineVerifier, ChecksSsaForm) {
  expectFindings(ssa, {{"%5:core = COPY", "%0:core = COPY", "second def"},
                       {"COPY %5", "COPY %6", "has no def"},
                       {"flags %2", "flags %4", "does not dominate"},
                       {"PHI %0", "PHI %3", "does not dominate"},
                       {", %4, bb1", "", "one input for each"}});
}

TEST(MachineVerifier, ChecksTheFlags) {
  expectFindings(ssa, {{"SUBri flags", "SUBri", "reads flags"},
                       {"  B if ne", "  BL @0, clobbers call\n  B if ne", "reads flags"},
                       {"  r0 = COPY %4", "  %6:core = ADCri %4, 0", "reads flags"}});
}

TEST(MachineVerifier, ChecksLiveness) {
  expectFindings(ssa, {{", def r0", "", "r0 may be undefined or clobbered"},
                       {"  r0 = COPY %4\n", "", "r0 may be undefined"}});
  expectFindings(allocated, {{"r2 s0 s1", "r2 s0", "d0 may be undefined"},
                             {"kill r1, kill r2", "kill r1, kill r3", "r3 may be undefined"},
                             {"  STRi aligned 4 kill r1, slot0, 0\n", "", "not have been stored"}});
  expectFindings(laidOut, {{"if ge 2", "if gt 2", "r1 may be undefined"},
                           {"  RET r0\n", "", "falls off the end"},
                           {"MOVr r1", "COPY r1", "pseudo instruction"}});
}

TEST(MachineVerifier, ChecksKillFlags) {
  expectFindings(allocated, {{"CMPri kill", "CMPri", "lacks its kill flag"},
                             {"STRpost r0", "STRpost kill r0", "wrong kill flag"},
                             {"dead r3", "r3", "lacks its dead flag"},
                             {"r3, r2 =", "r3, dead r2 =", "wrong dead flag"}});
}

} // namespace
} // namespace nj
