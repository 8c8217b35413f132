#include "compiler/target/arm/aliases.h"

#include "compiler/target/arm/instructions.h"
#include "compiler/target/arm/processors.h"

namespace nj::arm {
namespace {

constexpr ConditionAlias conditionAliases[] = {
    {"", always}, {"al", always}, {"cs", HS}, {"cc", LO}};

// clang-format off

// Before the unified syntax, the condition stood in the middle.
#define BEFORE(STEM, SUFFIX) {STEM "{c}" SUFFIX, STEM SUFFIX "{c}"}
#define RENAMED(FROM, TO) {FROM "{c}", TO "{c}"}
// A list's direction can be named after the kind of stack: full or empty, descending or ascending.
#define DIRECTION(STEM, SUFFIX, STACK) \
  BEFORE(STEM, SUFFIX), BEFORE(STEM, STACK), RENAMED(STEM STACK, STEM SUFFIX)
#define PARALLEL(PREFIX) RENAMED(PREFIX "addsubx", PREFIX "asx"), RENAMED(PREFIX "subaddx", PREFIX "sax")
#define OLD_FLOAT(OLD, NEW) {OLD "s{c}", NEW "{c}.f32"}, {OLD "d{c}", NEW "{c}.f64"}
#define OLD_CONVERSIONS(T, TYPE) \
  {"fsito" T "{c}", "vcvt{c}" TYPE ".s32"}, {"fuito" T "{c}", "vcvt{c}" TYPE ".u32"}, \
  {"ftosi" T "{c}", "vcvtr{c}.s32" TYPE},   {"ftoui" T "{c}", "vcvtr{c}.u32" TYPE}, \
  {"ftosiz" T "{c}", "vcvt{c}.s32" TYPE},   {"ftouiz" T "{c}", "vcvt{c}.u32" TYPE}
#define OLD_FLOAT_LIST(STEM, SUFFIX, STACK) \
  RENAMED("f" STEM SUFFIX "s", "v" STEM SUFFIX), RENAMED("f" STEM SUFFIX "d", "v" STEM SUFFIX), \
  RENAMED("f" STEM STACK "s", "v" STEM SUFFIX),  RENAMED("f" STEM STACK "d", "v" STEM SUFFIX), \
  RENAMED("f" STEM STACK "x", "f" STEM SUFFIX "x")
// What only moves bits may name any type.
#define TYPED(MNEMONIC, TYPE) {MNEMONIC "{c}." TYPE, MNEMONIC "{c}"}
#define SIZED(MNEMONIC, BITS) \
  TYPED(MNEMONIC, BITS), TYPED(MNEMONIC, "i" BITS), TYPED(MNEMONIC, "s" BITS), TYPED(MNEMONIC, "u" BITS)
#define ANY_TYPE(MNEMONIC) \
  SIZED(MNEMONIC, "32"), SIZED(MNEMONIC, "64"), TYPED(MNEMONIC, "f32"), TYPED(MNEMONIC, "f64"), \
  TYPED(MNEMONIC, "f"), TYPED(MNEMONIC, "d")
#define ANY_LIST_TYPE(MNEMONIC) ANY_TYPE(MNEMONIC), TYPED(MNEMONIC, "8"), TYPED(MNEMONIC, "16")
#define SHORT_TYPE(MNEMONIC) {MNEMONIC "{c}.f", MNEMONIC "{c}.f32"}, {MNEMONIC "{c}.d", MNEMONIC "{c}.f64"}

constexpr MnemonicAlias mnemonicAliases[] = {
    BEFORE("and", "s"), BEFORE("eor", "s"), BEFORE("sub", "s"), BEFORE("rsb", "s"), BEFORE("add", "s"),
    BEFORE("adc", "s"), BEFORE("sbc", "s"), BEFORE("rsc", "s"), BEFORE("orr", "s"), BEFORE("bic", "s"),
    BEFORE("mov", "s"), BEFORE("mvn", "s"), BEFORE("neg", "s"), BEFORE("mul", "s"), BEFORE("mla", "s"),
    BEFORE("lsl", "s"), BEFORE("lsr", "s"), BEFORE("asr", "s"), BEFORE("ror", "s"),
    BEFORE("umull", "s"), BEFORE("smull", "s"), BEFORE("umlal", "s"), BEFORE("smlal", "s"),
    {"tst{c}s", "tst{c}"}, {"teq{c}s", "teq{c}"}, {"cmp{c}s", "cmp{c}"}, {"cmn{c}s", "cmn{c}"},

    BEFORE("ldr", "b"), BEFORE("ldr", "h"), BEFORE("ldr", "sb"), BEFORE("ldr", "sh"), BEFORE("ldr", "d"),
    BEFORE("str", "b"), BEFORE("str", "h"), BEFORE("str", "d"), BEFORE("swp", "b"),
    BEFORE("ldr", "t"), BEFORE("ldr", "bt"), BEFORE("str", "t"), BEFORE("str", "bt"),
    BEFORE("ldc", "l"), BEFORE("stc", "l"), BEFORE("adr", "l"),

    RENAMED("ldmia", "ldm"), RENAMED("stmia", "stm"),
    DIRECTION("ldm", "ia", "fd"), DIRECTION("ldm", "ib", "ed"), DIRECTION("ldm", "da", "fa"), DIRECTION("ldm", "db", "ea"),
    DIRECTION("stm", "ia", "ea"), DIRECTION("stm", "ib", "fa"), DIRECTION("stm", "da", "ed"), DIRECTION("stm", "db", "fd"),
    {"rfe", "rfeia"}, {"rfefd", "rfeia"}, {"rfeed", "rfeib"}, {"rfefa", "rfeda"}, {"rfeea", "rfedb"},
    {"srs", "srsia"}, {"srsea", "srsia"}, {"srsfa", "srsib"}, {"srsed", "srsda"}, {"srsfd", "srsdb"},

    RENAMED("swi", "svc"), RENAMED("smi", "smc"), RENAMED("cpy", "mov"), {"asl{s}{c}", "lsl{s}{c}"},
    PARALLEL("s"), PARALLEL("q"), PARALLEL("sh"), PARALLEL("u"), PARALLEL("uq"), PARALLEL("uh"),

    OLD_FLOAT("fadd", "vadd"), OLD_FLOAT("fsub", "vsub"), OLD_FLOAT("fmul", "vmul"), OLD_FLOAT("fnmul", "vnmul"),
    OLD_FLOAT("fdiv", "vdiv"), OLD_FLOAT("fmac", "vmla"), OLD_FLOAT("fnmac", "vmls"), OLD_FLOAT("fmsc", "vnmls"),
    OLD_FLOAT("fnmsc", "vnmla"), OLD_FLOAT("fcpy", "vmov"), OLD_FLOAT("fabs", "vabs"), OLD_FLOAT("fneg", "vneg"),
    OLD_FLOAT("fsqrt", "vsqrt"), OLD_FLOAT("fcmp", "vcmp"), OLD_FLOAT("fcmpe", "vcmpe"),
    OLD_FLOAT("fld", "vldr"), OLD_FLOAT("fst", "vstr"),
    OLD_CONVERSIONS("s", ".f32"), OLD_CONVERSIONS("d", ".f64"),
    {"fcvtds{c}", "vcvt{c}.f64.f32"}, {"fcvtsd{c}", "vcvt{c}.f32.f64"},
    OLD_FLOAT_LIST("ldm", "ia", "fd"), OLD_FLOAT_LIST("ldm", "db", "ea"),
    OLD_FLOAT_LIST("stm", "ia", "ea"), OLD_FLOAT_LIST("stm", "db", "fd"),
    RENAMED("fmsr", "vmov"), RENAMED("fmrs", "vmov"), RENAMED("fmdrr", "vmov"), RENAMED("fmrrd", "vmov"),
    RENAMED("fmrx", "vmrs"), RENAMED("fmxr", "vmsr"),

    RENAMED("vldm", "vldmia"), RENAMED("vstm", "vstmia"),
    ANY_TYPE("vldr"), ANY_TYPE("vstr"), ANY_LIST_TYPE("vpush"), ANY_LIST_TYPE("vpop"),
    ANY_LIST_TYPE("vldm"), ANY_LIST_TYPE("vldmia"), ANY_LIST_TYPE("vldmdb"),
    ANY_LIST_TYPE("vstm"), ANY_LIST_TYPE("vstmia"), ANY_LIST_TYPE("vstmdb"),
    SIZED("vmov", "32"), TYPED("vmov", "f32"),
    SHORT_TYPE("vadd"), SHORT_TYPE("vsub"), SHORT_TYPE("vmul"), SHORT_TYPE("vdiv"), SHORT_TYPE("vmov"),
    SHORT_TYPE("vabs"), SHORT_TYPE("vneg"), SHORT_TYPE("vsqrt"), SHORT_TYPE("vcmp"), SHORT_TYPE("vcmpe"),
    SHORT_TYPE("vmla"), SHORT_TYPE("vmls"), SHORT_TYPE("vnmul"), SHORT_TYPE("vnmla"), SHORT_TYPE("vnmls"),
};

// The result may go to the first source.
#define IN_PLACE(MNEMONIC) {MNEMONIC " $0, $*", MNEMONIC " $0, $0, $*"}
#define SHIFT(NAME) {NAME "{s}{c} $0, $1, $2", "mov{s}{c} $0, $1, " NAME " $2", 0, true}, IN_PLACE(NAME "{s}{c}")
#define FLOAT(T, TYPE) \
  IN_PLACE("vadd{c}" TYPE), IN_PLACE("vsub{c}" TYPE), IN_PLACE("vmul{c}" TYPE), IN_PLACE("vdiv{c}" TYPE), \
  {"fcmpz" T "{c} $0", "vcmp{c}" TYPE " $0, #0"}, {"fcmpez" T "{c} $0", "vcmpe{c}" TYPE " $0, #0"}
#define SAVE_STATE(MNEMONIC) {MNEMONIC " $0!", MNEMONIC " sp!, $0"}, {MNEMONIC " $0", MNEMONIC " sp, $0"}

constexpr InstructionAlias instructionAliases[] = {
    IN_PLACE("and{s}{c}"), IN_PLACE("eor{s}{c}"), IN_PLACE("sub{s}{c}"), IN_PLACE("rsb{s}{c}"),
    IN_PLACE("add{s}{c}"), IN_PLACE("adc{s}{c}"), IN_PLACE("sbc{s}{c}"), IN_PLACE("rsc{s}{c}"),
    IN_PLACE("orr{s}{c}"), IN_PLACE("bic{s}{c}"), IN_PLACE("mul{s}{c}"),
    IN_PLACE("sdiv{c}"), IN_PLACE("udiv{c}"),
    SHIFT("lsl"), SHIFT("lsr"), SHIFT("asr"), SHIFT("ror"),
    {"rrx{s}{c} $0, $1",    "mov{s}{c} $0, $1, rrx", 0, true},
    {"neg{s}{c} $0, $1",    "rsb{s}{c} $0, $1, #0"},
    {"mov{c} $0, $1",       "movw{c} $0, $1", feature::V6T2},
    {"nop{c}",              "mov{c} r0, r0"},
    {"pkhtb{c} $0, $1, $2", "pkhbt{c} $0, $2, $1"},
    {"trap",                "udf #65006"},
    {"udf",                 "udf #0"},
    {"bkpt",                "bkpt #0"},
    {"dmb",                 "dmb sy"},
    {"dsb",                 "dsb sy"},
    {"isb",                 "isb sy"},
    SAVE_STATE("srsia"), SAVE_STATE("srsib"), SAVE_STATE("srsda"), SAVE_STATE("srsdb"),

    FLOAT("s", ".f32"), FLOAT("d", ".f64"),
    {"vmov{c} $0, $1",            "vmov{c}.f32 $0, $1"},
    {"vmov{c} $0[$1], $2",        "vmov{c}.32 $0[$1], $2"},
    {"vmov{c} $0, $1[$2]",        "vmov{c}.32 $0, $1[$2]"},
    {"vmov{c}.f64 $0, $1, $2",    "vmov{c} $0, $1, $2"},
    {"vmov{c}.64 $0, $1, $2",     "vmov{c} $0, $1, $2"},
    {"fmstat{c}",                 "vmrs{c} APSR_nzcv, fpscr"},
    {"fmdlr{c} $0, $1",           "vmov{c}.32 $0[0], $1"},
    {"fmdhr{c} $0, $1",           "vmov{c}.32 $0[1], $1"},
    {"fmrdl{c} $0, $1",           "vmov{c}.32 $0, $1[0]"},
    {"fmrdh{c} $0, $1",           "vmov{c}.32 $0, $1[1]"},
    {"fmsrr{c} {$0, $1}, $2, $3", "vmov{c} $0, $1, $2, $3"},
    {"fmrrs{c} $0, $1, {$2, $3}", "vmov{c} $0, $1, $2, $3"},
};

constexpr OppositeRow opposites[] = {
    {ADDri, SUBri, true},  {SUBri, ADDri, true},  {CMPri, CMNri, true},  {CMNri, CMPri, true},
    {MOVi, MVNi, false},   {MVNi, MOVi, false},   {ANDri, BICri, false}, {BICri, ANDri, false},
    {ADCri, SBCri, false}, {SBCri, ADCri, false},
};

// clang-format on

static_assert(aliasesAreDistinct<mnemonicAliases>() && aliasesAreDistinct<instructionAliases>());

} // namespace

MatchTables matchTables() {
  return {description.instructions, conditionNames,     conditionAliases,
          mnemonicAliases,          instructionAliases, featureNames};
}

std::span<const OppositeRow> oppositeRows() {
  return opposites;
}

} // namespace nj::arm
