// Other spellings of MIPS instructions. Those marked `printed` are the ones that people expect to
// read.
#include "compiler/assembler/matcher.h"
#include "compiler/target/mips/encoder.h"

namespace nj::mips {
namespace {

// clang-format off
constexpr MnemonicAlias mnemonics[] = {
    // A register form with a number, and a shift by a register.
    {"add", "addi"}, {"addu", "addiu"}, {"dadd", "daddi"}, {"daddu", "daddiu"},
    {"and", "andi"}, {"or", "ori"}, {"xor", "xori"}, {"slt", "slti"}, {"sltu", "sltiu"},
    {"sll", "sllv"}, {"srl", "srlv"}, {"sra", "srav"}, {"rotr", "rotrv"},
    {"dsll", "dsllv"}, {"dsrl", "dsrlv"}, {"dsra", "dsrav"}, {"drotr", "drotrv"},
    {"tge", "tgei"}, {"tgeu", "tgeiu"}, {"tlt", "tlti"}, {"tltu", "tltiu"}, {"teq", "teqi"}, {"tne", "tnei"},
    // Fields that start in the high word.
    {"dext", "dextu"}, {"dins", "dinsu"},
    {"ror", "rotr"}, {"dror", "drotr"}, {"dror32", "drotr32"}, {"rotl", "rol"}, {"drotl", "drol"},
    {"l.s", "lwc1"}, {"l.d", "ldc1"}, {"s.s", "swc1"}, {"s.d", "sdc1"},
    {"la", "dla"},
};

constexpr std::string_view featureNames[] = {"mips4", "mips64", "mips64r2"};

constexpr bool printed = true;

#define SHORT(NAME) {NAME " $0, $1", NAME " $0, $0, $1"}
#define FIRST_CODE(NAME) {NAME " $0, $1", NAME " $$fcc0, $0, $1", 0, printed}
#define COMPARISON(NAME) FIRST_CODE("c." NAME ".s"), FIRST_CODE("c." NAME ".d")
#define TRAP(NAME) {NAME " $0, $1", NAME " $0, $1, 0", 0, printed}

constexpr InstructionAlias instructions[] = {
    {"nop",          "sll $$zero, $$zero, 0",  0, printed},
    {"ssnop",        "sll $$zero, $$zero, 1",  0, printed},
    {"ehb",          "sll $$zero, $$zero, 3",  0, printed},
    {"pause",        "sll $$zero, $$zero, 5",  0, printed},
    {"move $0, $1",  "or $0, $1, $$zero",      0, printed},
    {"not $0, $1",   "nor $0, $1, $$zero",     0, printed},
    {"neg $0, $1",   "sub $0, $$zero, $1",     0, printed},
    {"negu $0, $1",  "subu $0, $$zero, $1",    0, printed},
    {"dneg $0, $1",  "dsub $0, $$zero, $1",    0, printed},
    {"dnegu $0, $1", "dsubu $0, $$zero, $1",   0, printed},
    {"not $0", "not $0, $0"}, {"neg $0", "neg $0, $0"}, {"negu $0", "negu $0, $0"},
    {"dneg $0", "dneg $0, $0"}, {"dnegu $0", "dnegu $0, $0"},
    {"seb $0", "seb $0, $0"}, {"seh $0", "seh $0, $0"},
    {"dext $*", "dextm $*"}, {"dins $*", "dinsm $*"},

    {"b $0",         "beq $$zero, $$zero, $0", 0, printed},
    {"bal $0",       "bgezal $$zero, $0",      0, printed},
    {"beqz $0, $1",  "beq $0, $$zero, $1",     0, printed},
    {"bnez $0, $1",  "bne $0, $$zero, $1",     0, printed},
    {"beqzl $0, $1", "beql $0, $$zero, $1",    0, printed},
    {"bnezl $0, $1", "bnel $0, $$zero, $1",    0, printed},
    {"bc1f $0",      "bc1f $$fcc0, $0",        0, printed},
    {"bc1t $0",      "bc1t $$fcc0, $0",        0, printed},
    {"bc1fl $0",     "bc1fl $$fcc0, $0",       0, printed},
    {"bc1tl $0",     "bc1tl $$fcc0, $0",       0, printed},
    {"jalr $0",      "jalr $$ra, $0",          0, printed},
    {"jalr.hb $0",   "jalr.hb $$ra, $0",       0, printed},
    {"j $0", "jr $0"}, {"jal $0", "jalr $$ra, $0"}, {"jal $0, $1", "jalr $0, $1"},

    {"sync",         "sync 0",                 0, printed},
    {"syscall",      "syscall 0",              0, printed},
    {"sdbbp",        "sdbbp 0",                0, printed},
    {"break",        "break 0, 0",             0, printed},
    {"break $0",     "break $0, 0",            0, printed},
    {"di",           "di $$zero",              0, printed},
    {"ei",           "ei $$zero",              0, printed},
    {"mfc0 $0, $1", "mfc0 $0, $1, 0"}, {"dmfc0 $0, $1", "dmfc0 $0, $1, 0"},
    {"mtc0 $0, $1", "mtc0 $0, $1, 0"}, {"dmtc0 $0, $1", "dmtc0 $0, $1, 0"},
    TRAP("tge"), TRAP("tgeu"), TRAP("tlt"), TRAP("tltu"), TRAP("teq"), TRAP("tne"),

    // The result is the first source too.
    SHORT("add"), SHORT("addu"), SHORT("addi"), SHORT("addiu"), SHORT("sub"), SHORT("subu"),
    SHORT("dadd"), SHORT("daddu"), SHORT("daddi"), SHORT("daddiu"), SHORT("dsub"), SHORT("dsubu"),
    SHORT("and"), SHORT("andi"), SHORT("or"), SHORT("ori"), SHORT("xor"), SHORT("xori"), SHORT("nor"),
    SHORT("slt"), SHORT("slti"), SHORT("sltu"), SHORT("sltiu"),
    SHORT("sll"), SHORT("srl"), SHORT("sra"), SHORT("rotr"), SHORT("rol"),
    SHORT("dsll"), SHORT("dsrl"), SHORT("dsra"), SHORT("drotr"), SHORT("drol"),
    SHORT("dsll32"), SHORT("dsrl32"), SHORT("dsra32"),
    SHORT("mul"), SHORT("div"), SHORT("divu"), SHORT("rem"), SHORT("remu"),
    SHORT("dmul"), SHORT("ddiv"), SHORT("ddivu"), SHORT("drem"), SHORT("dremu"),
    SHORT("seq"), SHORT("sne"), SHORT("sle"), SHORT("sleu"), SHORT("sge"), SHORT("sgeu"), SHORT("sgt"), SHORT("sgtu"),
    SHORT("add.s"), SHORT("sub.s"), SHORT("mul.s"), SHORT("div.s"),
    SHORT("add.d"), SHORT("sub.d"), SHORT("mul.d"), SHORT("div.d"),

    COMPARISON("f"), COMPARISON("un"), COMPARISON("eq"), COMPARISON("ueq"),
    COMPARISON("olt"), COMPARISON("ult"), COMPARISON("ole"), COMPARISON("ule"),
    COMPARISON("sf"), COMPARISON("ngle"), COMPARISON("seq"), COMPARISON("ngl"),
    COMPARISON("lt"), COMPARISON("nge"), COMPARISON("le"), COMPARISON("ngt"),
};
// clang-format on

static_assert(aliasesAreDistinct<mnemonics>());
static_assert(aliasesAreDistinct<instructions>());

} // namespace

const MatchTables& matchTables() {
  static const MatchTables tables = {.rows = description.instructions,
                                     .mnemonicAliases = mnemonics,
                                     .instructionAliases = instructions,
                                     .featureNames = featureNames};
  return tables;
}

} // namespace nj::mips
