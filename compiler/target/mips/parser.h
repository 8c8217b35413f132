// Reads MIPS assembly as GNU as does for N64.
//
// A statement is first matched as it stands, and then as a macro, which may use $at. Outside
// `.set noreorder`, each jump gets a no-operation for its delay slot.
#pragma once

#include "compiler/target/mips/operands.h"

namespace nj::mips {

struct Processor {
  std::string_view name;
  std::uint32_t features;
  /// For the ELF header, and for .MIPS.abiflags.
  std::uint32_t architecture;
  std::uint8_t level;
  std::uint8_t release;
};

/// Null if it is unknown. An empty name is MIPS64 release 2.
const Processor* findProcessor(std::string_view name);

class AssemblyParser final : public assembler::Parser {
public:
  AssemblyParser(assembler::Host& host, const Processor& processor);

  void instruction(assembler::Cursor& cursor) override;
  bool directive(std::string_view name, assembler::Cursor& cursor) override;
  std::optional<unsigned> dwarfRegister(assembler::Cursor& cursor) override;
  std::optional<std::uint32_t> relocationNamed(std::string_view name) override;
  void finish() override;

private:
  using Cursor = assembler::Cursor;
  using Value = assembler::Value;

  /// What `.set push` saves.
  struct Options {
    std::uint32_t features;
    bool reorders = true;
    bool hasMacros = true;
    /// What macros may overwrite; noRegister after `.set noat`.
    Register scratch = AT;
  };

  // parser.cpp
  /// `literal` is what the word's relocation applies to.
  void emit(const Word& word, const Value* literal = nullptr);
  void emit(Opcode opcode, std::array<std::int64_t, 4> operands, Relocation part,
            const Value& literal) {
    emit({opcode, operands, part}, &literal);
  }

  // macros.cpp
  void expandStatement(Statement statement);
  Register scratch() const;
  void loadNumber(Register to, std::int64_t value);
  void replaceNumber(Word& word, unsigned index);
  void loadAddress(Register to, const Value& address);
  void reachAddress(Statement& statement, std::int64_t span);
  void jumpToSymbol(const Statement& statement);
  void compareAndBranch(const Statement& statement);
  void setByComparison(const Word& word);
  void unalignedAccess(const Statement& statement);

  // directives.cpp
  bool setOption(Cursor& cursor);
  void moduleOption(Cursor& cursor);
  void setPositionIndependent(bool isIndependent);
  Register generalRegister(Cursor& cursor);
  void setUpGp(Cursor& cursor);
  void data(Cursor& cursor, unsigned bytes, std::uint8_t kind);
  void endFunction(Cursor& cursor);

  assembler::Host& host_;
  const Processor* processor_;
  Matcher matcher_;
  Binder binder_;
  Options options_;
  std::vector<Options> pushed_;
  bool isPositionIndependent_ = false;
  /// The register for the global offset table, and what undoes `.cpsetup`.
  Register gp_ = GP;
  std::optional<Word> restoresGp_;
  /// From `.ent`.
  SymbolId function_ = noSymbol;
  /// Words that the present statement has made, without those for delay slots.
  unsigned emitted_ = 0;
  bool isInDelaySlot_ = false;
};

} // namespace nj::mips
