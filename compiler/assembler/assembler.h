// The state of one run of the assembler, and what its groups of directives share.
//
// Each group is a file with a table of its directives. State that only one group needs is in a
// struct of its own here.
#pragma once

#include "compiler/assembler/symbols.h"
#include "compiler/mc/emitter.h"

namespace nj::assembler {

class Assembler;

struct Directive {
  enum class Role : std::uint8_t {
    Ordinary,
    /// It only steers what is read, so it is not printed.
    Steering,
    /// It is read even where a condition fails.
    Conditional,
  };
  std::string_view name;
  void (*run)(Assembler&, Cursor&, int variant);
  int variant = 0;
  Role role = Role::Ordinary;
};

std::span<const Directive> conditionalDirectives();
std::span<const Directive> dataDirectives();
std::span<const Directive> frameDirectives();
std::span<const Directive> lineDirectives();
std::span<const Directive> macroDirectives();
std::span<const Directive> paddingDirectives();
std::span<const Directive> sectionDirectives();
std::span<const Directive> symbolDirectives();

struct Macro {
  struct Parameter {
    std::string_view name;
    std::string fallback;
    bool isRequired = false;
    bool takesRest = false;
  };
  std::vector<Parameter> parameters;
  Body body;
  std::uint64_t uses = 0;
};

struct MacroState {
  /// By name in lower case.
  std::unordered_map<std::string, Macro> byName;
  std::uint64_t uses = 0;
  std::uint64_t locals = 0;
  bool isAlternate = false;
};

struct OpenCondition {
  Origin origin;
  bool isActive;
  /// No later branch may be taken.
  bool isSettled;
  bool hasElse = false;
};

struct SectionState {
  SectionId present = noSection;
  SectionId previous = noSection;
};

/// What symbol directives leave until the end.
struct SymbolState {
  struct Size {
    SymbolId symbol;
    Sum value;
    Origin origin;
  };
  struct Version {
    SymbolId symbol;
    std::string name;
    bool removesOriginal;
    Origin origin;
  };
  struct Relocation {
    SectionId section;
    Sum place;
    Fixup fixup;
  };
  std::vector<Size> sizes;
  std::vector<Version> versions;
  /// Each alias with its target.
  std::vector<std::pair<SymbolId, SymbolId>> weakReferences;
  std::vector<Relocation> relocations;
};

struct LineState {
  /// As the last `.loc` left it, and whether an instruction has yet to take it.
  LineRow row;
  bool isWaiting = false;
  /// With Options::describesSource: the numbers of the input's own files.
  std::unordered_map<std::string_view, std::uint32_t> ownFiles;
};

struct OpenFrame {
  Origin origin = 0;
  /// The canonical frame address's distance from its register, with those that are remembered.
  std::vector<std::int64_t> offsets;
};

class Assembler final : public Host {
public:
  Assembler(const Emitter& emitter, const Options& chosen);
  /// The object file or the text.
  std::string run(std::string text, const std::string& name);

  Value expression(Cursor& cursor) override;
  std::optional<Value> tryExpression(Cursor& cursor) override;
  std::int64_t constant(Cursor& cursor) override;
  SymbolId symbol(Cursor& cursor) override { return symbols.named(cursor.name("a symbol")); }
  void warn(const char* where, const std::string& message) override {
    input.warn(input.origin(where), message);
  }
  Origin origin() const override { return input.origin(); }
  Object& object() override { return object_; }
  SectionId section() override { return sections.present; }
  void switchTo(SectionId id) override { sections.present = id; }
  SymbolId label() override { return symbols.addLabel(section()); }
  bool wantsText() const override { return options.printsText; }
  void emitInstruction(std::string_view bytes, std::span<const Fixup> fixups,
                       std::string_view text) override;
  void emitRelaxable(const Sum& value, const Form& brief, const Form& wide,
                     std::string_view text) override;
  void emitData(const Sum& value, unsigned bytes) override;
  void print(std::string_view line) override;

  /// A constant from `least` to `most`. `what` is for the error, such as "the alignment".
  std::int64_t constantIn(Cursor& cursor, std::int64_t least, std::int64_t most,
                          std::string_view what);
  Section& present() { return object_.sections[section()]; }
  void emitBytes(std::string_view bytes);
  /// Takes its real size at once if that is known.
  void emitStretch(Stretch stretch);
  /// What `.` stands for.
  Sum here();
  bool isSkipping() const { return !conditions.empty() && !conditions.back().isActive; }

  const Options& options;
  const ObjectFormat& format;
  const Dialect& dialect;

private:
  Object object_;

public:
  Input input;
  Symbols symbols;
  std::unique_ptr<Parser> parser;
  SectionState sections;
  std::vector<SectionState> pushedSections;
  MacroState macros;
  std::vector<OpenCondition> conditions;
  SymbolState unfinished;
  LineState lines;
  OpenFrame frame;
  unsigned expressionDepth = 0;
  /// From `.eqv`: the text of each, which is read again at every use.
  std::unordered_map<SymbolId, std::string_view> lazySymbols;
  /// Where `.struct` counts. It is never written, and its labels are numbers.
  SectionId offsetSection = noSection;

private:
  void statement(Cursor cursor);
  bool takeLabel(Cursor& cursor);
  bool takeAssignment(Cursor& cursor);
  void dispatch(Cursor& cursor);
  template <typename Work>
  void reportingFaults(Work&& work);
  void readAll();
  std::string writeObject();

  void beginInstruction();
  void beginData(bool isZero);
  void printInstruction(std::string_view bytes, std::span<const Fixup> fixups,
                        std::string_view text);

  std::string printed_;
};

/// The cursor is after the macro's name.
void expandMacro(Assembler& assembler, Macro& macro, Cursor& cursor);
/// Fills the present section with `byte` up to the offset.
void advanceTo(Assembler& assembler, const Sum& offset, std::uint8_t byte);
/// Before each instruction and each datum: gives it its row of the line table, if it is to have
/// one.
void recordLine(Assembler& assembler, bool isInstruction);

/// At the end of the input, and once the object is laid out.
void describeSource(Assembler& assembler, const std::string& name);
void bindSymbols(Assembler& assembler);
void finishSymbols(Assembler& assembler);

} // namespace nj::assembler
