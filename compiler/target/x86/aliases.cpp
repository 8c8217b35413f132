#include "compiler/target/x86/aliases.h"

#include "compiler/target/x86/instructions.h"
#include "compiler/target/x86/processors.h"

namespace nj::x86 {
namespace {

using feature::Mode32;
using feature::Mode64;

// clang-format off
constexpr ConditionAlias conditionAliases[] = {
    {"c", B}, {"nae", B}, {"nb", AE}, {"nc", AE}, {"z", E}, {"nz", NE}, {"na", BE}, {"nbe", A},
    {"pe", P}, {"po", NP}, {"nge", L}, {"nl", GE}, {"ng", LE}, {"nle", G},
};

#define BY_MODE(M) {M, M "q", Mode64}, {M, M "l", Mode32}
#define EXTENSIONS(FROM, TO) \
  {FROM "bw", TO "bw"}, {FROM "bl", TO "bl"}, {FROM "bq", TO "bq"}, {FROM "wl", TO "wl"}, {FROM "wq", TO "wq"}

constexpr MnemonicAlias mnemonicAliases[] = {
    // The stack and the instruction pointer are as wide as the mode.
    BY_MODE("call"), BY_MODE("ret"), BY_MODE("push"), BY_MODE("pop"), BY_MODE("pushf"), BY_MODE("popf"),
    {"jmp", "jmpq", Mode64}, {"leaveq", "leave", Mode64}, {"enterq", "enter", Mode64},
    {"pusha", "pushal", Mode32}, {"popa", "popal", Mode32},
    {"sgdt", "sgdtq", Mode64}, {"sidt", "sidtq", Mode64}, {"lgdt", "lgdtq", Mode64}, {"lidt", "lidtq", Mode64},
    {"iret", "iretl"}, {"lcall", "lcalll"}, {"ljmp", "ljmpl"}, {"lret", "lretl"}, {"sysret", "sysretl"},

    {"salb", "shlb"}, {"salw", "shlw"}, {"sall", "shll"}, {"salq", "shlq"},
    {"set{c}b", "set{c}"}, {"loopz", "loope"}, {"loopnz", "loopne"}, {"xlat", "xlatb"}, {"ud2a", "ud2"},

    // Intel's names.
    EXTENSIONS("movzx", "movz"), EXTENSIONS("movsx", "movs"),
    {"movsxlq", "movslq"}, {"movsxd", "movslq"},
    {"cbw", "cbtw"}, {"cwde", "cwtl"}, {"cdqe", "cltq"}, {"cwd", "cwtd"}, {"cdq", "cltd"}, {"cqo", "cqto"},

    // Suffixes that say what is known without them.
    {"fxsaveq", "fxsave64"}, {"fxrstorq", "fxrstor64"}, {"xsaveq", "xsave64"}, {"xrstorq", "xrstor64"},
    {"fnstcww", "fnstcw"}, {"fstcww", "fstcw"}, {"fldcww", "fldcw"}, {"fnstsww", "fnstsw"}, {"fstsww", "fstsw"},

    {"fwait", "wait"}, {"fildq", "fildll"}, {"fistpq", "fistpll"}, {"fisttpq", "fisttpll"},
    {"fcompi", "fcomip"}, {"fucompi", "fucomip"},
    {"fcmovnae", "fcmovb"}, {"fcmovae", "fcmovnb"}, {"fcmovna", "fcmovbe"}, {"fcmova", "fcmovnbe"},
    {"fcmovz", "fcmove"}, {"fcmovnz", "fcmovne"},
};

#define EVERY_SIZE(FORM) FORM("b", "%al"), FORM("w", "%ax"), FORM("l", "%eax"), FORM("q", "%rax")
/// The operands that a row has in one order only.
#define EITHER_ORDER(T, A) {"test" T " $0, $1", "test" T " $1, $0"}, {"xchg" T " $0, $1", "xchg" T " $1, $0"}
#define STRINGS(T, A) \
  {"movs" T " (%rsi), %es:(%rdi)", "movs" T}, {"movs" T " (%rsi), (%rdi)", "movs" T}, {"movs" T " %ds:(%rsi), %es:(%rdi)", "movs" T}, \
  {"cmps" T " %es:(%rdi), (%rsi)", "cmps" T}, {"cmps" T " (%rdi), (%rsi)", "cmps" T}, {"cmps" T " %es:(%rdi), %ds:(%rsi)", "cmps" T}, \
  {"stos" T " " A ", %es:(%rdi)", "stos" T},  {"stos" T " " A ", (%rdi)", "stos" T},  {"stos" T " %es:(%rdi)", "stos" T}, \
  {"scas" T " %es:(%rdi), " A, "scas" T},     {"scas" T " (%rdi), " A, "scas" T},     {"scas" T " %es:(%rdi)", "scas" T}, \
  {"lods" T " (%rsi), " A, "lods" T},         {"lods" T " %ds:(%rsi), " A, "lods" T}, {"lods" T " (%rsi)", "lods" T}
#define DIVISIONS(T, A) {"div" T " $0, " A, "div" T " $0"}, {"idiv" T " $0, " A, "idiv" T " $0"}
#define SHORTHANDS(T) \
  {"imul" T " $0, $1", "imul" T " $0, $1, $1"}, \
  {"shld" T " $0, $1", "shld" T " %cl, $0, $1"}, {"shrd" T " $0, $1", "shrd" T " %cl, $0, $1"}
#define PORTS(T, A) \
  {"in" T " (%dx), $0", "in" T " %dx, $0"},   {"in" T " $0", "in" T " $0, " A}, \
  {"out" T " $0, (%dx)", "out" T " $0, %dx"}, {"out" T " $0", "out" T " " A ", $0"}, \
  {"ins" T " %dx, %es:(%rdi)", "ins" T},      {"outs" T " (%rsi), %dx", "outs" T}, \
  {"ins" T " (%dx), %es:(%rdi)", "ins" T},    {"outs" T " %ds:(%rsi), (%dx)", "outs" T}
#define STACK_ARITHMETIC(M) \
  {M " $0", M " $0, %st"}, {M, M "p"}, \
  {M "p $0", M "p %st, $0"}, {M "p", M "p %st, %st(1)"}
#define STACK_COMPARISON(M) {M " $0", M " $0, %st"}, {M, M " %st(1), %st"}
#define PREDICATE(NAME, CODE) \
  {"cmp" NAME "ps $*", "cmpps $$" #CODE ", $*"}, {"cmp" NAME "pd $*", "cmppd $$" #CODE ", $*"}, \
  {"cmp" NAME "ss $*", "cmpss $$" #CODE ", $*"}, {"cmp" NAME "sd $*", "cmpsd $$" #CODE ", $*"}
/// From before movq could name a general register.
#define MOVD(R) {"movd " R ", $0", "movq " R ", $0"}, {"movd $0, " R, "movq $0, " R}
#define MASKED(M) {M " $0, $1", M " %xmm0, $0, $1"}

constexpr InstructionAlias instructionAliases[] = {
    {"movq $0, $1", "movabsq $0, $1"}, {"jmpq $0", "jmp $0", Mode64},
    EVERY_SIZE(EITHER_ORDER), EVERY_SIZE(STRINGS), EVERY_SIZE(DIVISIONS),
    SHORTHANDS("w"), SHORTHANDS("l"), SHORTHANDS("q"),
    PORTS("b", "%al"), PORTS("w", "%ax"), PORTS("l", "%eax"),
    {"monitor %rax, %ecx, %edx", "monitor"}, {"monitor %rax, %rcx, %rdx", "monitor"},
    {"mwait %eax, %ecx", "mwait"}, {"mwait %rax, %rcx", "mwait"},

    STACK_ARITHMETIC("fadd"), STACK_ARITHMETIC("fmul"), STACK_ARITHMETIC("fsub"),
    STACK_ARITHMETIC("fsubr"), STACK_ARITHMETIC("fdiv"), STACK_ARITHMETIC("fdivr"),
    {"faddp $0, %st", "faddp %st, $0"}, {"fmulp $0, %st", "fmulp %st, $0"},
    STACK_COMPARISON("fcomi"), STACK_COMPARISON("fcomip"), STACK_COMPARISON("fucomi"), STACK_COMPARISON("fucomip"),
    {"fxch", "fxch %st(1)"}, {"fcom", "fcom %st(1)"}, {"fcomp", "fcomp %st(1)"},
    {"fucom", "fucom %st(1)"}, {"fucomp", "fucomp %st(1)"}, {"fnstsw", "fnstsw %ax"}, {"fstsw", "fstsw %ax"},

    PREDICATE("eq", 0), PREDICATE("lt", 1), PREDICATE("le", 2), PREDICATE("unord", 3),
    PREDICATE("neq", 4), PREDICATE("nlt", 5), PREDICATE("nle", 6), PREDICATE("ord", 7),
    MOVD("%rax"), MOVD("%rcx"), MOVD("%rdx"), MOVD("%rbx"), MOVD("%rsp"), MOVD("%rbp"), MOVD("%rsi"), MOVD("%rdi"),
    MOVD("%r8"), MOVD("%r9"), MOVD("%r10"), MOVD("%r11"), MOVD("%r12"), MOVD("%r13"), MOVD("%r14"), MOVD("%r15"),
    MASKED("pblendvb"), MASKED("blendvps"), MASKED("blendvpd"), MASKED("sha256rnds2"),
    {"pclmullqlqdq $*", "pclmulqdq $$0, $*"},  {"pclmulhqlqdq $*", "pclmulqdq $$1, $*"},
    {"pclmullqhqdq $*", "pclmulqdq $$16, $*"}, {"pclmulhqhqdq $*", "pclmulqdq $$17, $*"},
};
// clang-format on

static_assert(aliasesAreDistinct<mnemonicAliases>());
static_assert(aliasesAreDistinct<instructionAliases>());

} // namespace

const MatchTables& matchTables() {
  static const MatchTables tables = {
      rows, conditionNames, conditionAliases, mnemonicAliases, instructionAliases, featureNames()};
  return tables;
}

} // namespace nj::x86
