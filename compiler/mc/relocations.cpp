#include "compiler/mc/relocations.h"

#include "compiler/mc/emitter.h"
#include "compiler/mc/formulas.h"

#include <cstring>

namespace nj {
namespace {

class Resolver {
public:
  explicit Resolver(Object& object)
      : object_(object), emitter_(object.emitter), format_(emitter_.format()), evaluator_(object) {}

  /// Returns whether the fixup stays as a relocation.
  bool resolve(Fixup& fixup, SectionId section) {
    evaluate(fixup);
    if (fixup.minus != noSymbol)
      subtractPlace(fixup, section);
    else if (fixup.symbol != noSymbol && fixup.kind != Fixup::Explicit)
      emitter_.refine(fixup, object_.symbols[fixup.symbol], false);
    const std::uint8_t flags = format_.flagsOf(fixup.kind);
    const bool stays = !fillsIn(fixup, section, flags);
    if (stays) {
      if (fixup.symbol != noSymbol)
        chooseSymbol(fixup, flags);
      if (fixup.kind != Fixup::Explicit)
        fixup.explicitType = emitter_.relocationType(fixup);
    }
    if (fixup.bytes != 0 && (!stays || format_.relocations == ObjectFormat::Relocations::Rel))
      store(fixup, object_.sections[section], flags);
    return stays;
  }

private:
  void checkDefined(SymbolId id) const {
    if (id != noSymbol && object_.symbols[id].isTemporary && !object_.symbols[id].isDefined())
      throw Unsupported("the label " + object_.symbols[id].name + " is not defined");
  }

  void evaluate(Fixup& fixup) {
    const auto isLabel = [](const Symbol& symbol) {
      return symbol.formula == noFormula && !symbol.isAbsolute;
    };
    if (fixup.minus != noSymbol ||
        (fixup.symbol != noSymbol && !isLabel(object_.symbols[fixup.symbol]))) {
      // A symbol's entry in a table of the linker's is at no known distance from any label.
      const bool needsLinker = (format_.flagsOf(fixup.kind) & FixupRow::NeedsLinker) != 0;
      const Sum value = evaluator_.evaluate(
          {fixup.symbol, fixup.minus, fixup.addend, needsLinker ? fixup.kind : std::uint8_t{}});
      fixup.symbol = value.symbol;
      fixup.minus = value.minus;
      fixup.addend = value.addend;
      if (fixup.kind == Fixup::Absolute) {
        format_.checkDatum(value.kind, fixup.bytes);
        fixup.kind = value.kind;
      }
    }
    checkDefined(fixup.symbol);
    checkDefined(fixup.minus);
  }

  void subtractPlace(Fixup& fixup, SectionId section) const {
    static const Symbol nothing;
    const Symbol& plus = fixup.symbol != noSymbol ? object_.symbols[fixup.symbol] : nothing;
    const Symbol& minus = object_.symbols[fixup.minus];
    const std::uint8_t before = fixup.kind;
    if (minus.section == section && before != Fixup::Explicit) {
      fixup.addend = wrappingAdd(fixup.addend, fixup.offset - minus.value);
      fixup.minus = noSymbol;
      if (fixup.kind == Fixup::Absolute)
        fixup.kind = Fixup::Relative;
      emitter_.refine(fixup, plus, true);
    }
    if (fixup.kind == before)
      throw Unsupported("the difference of " + (plus.name.empty() ? "a place" : plus.name) +
                        " and " + (minus.name.empty() ? "a place" : minus.name) +
                        (minus.section == section ? ", for which this field has no relocation"
                         : minus.isDefined()      ? ", which lie in different sections"
                                                  : ", which this file does not define"));
  }

  /// If so, the addend is the final value.
  bool fillsIn(Fixup& fixup, SectionId section, std::uint8_t flags) const {
    if ((flags & FixupRow::NeedsLinker) != 0)
      return false;
    if ((flags & FixupRow::Relative) == 0 || fixup.symbol == noSymbol)
      return (flags & FixupRow::Relative) == 0 && fixup.symbol == noSymbol;
    const Symbol& symbol = object_.symbols[fixup.symbol];
    const bool isBound = (symbol.binding == STB_LOCAL && symbol.type != STT_GNU_IFUNC) ||
                         (flags & FixupRow::IgnoresBinding) != 0;
    if (symbol.section != section || !isBound)
      return false;
    fixup.addend = wrappingAdd(fixup.addend, symbol.value - fixup.offset);
    fixup.symbol = noSymbol;
    return true;
  }

  /// The linker needs the symbol itself to lay out thread-local data, and to tell which merged
  /// string an address with an addend belongs to.
  void chooseSymbol(Fixup& fixup, std::uint8_t flags) {
    Symbol& symbol = object_.symbols[fixup.symbol];
    if ((flags & FixupRow::ThreadLocal) != 0 && symbol.type != STT_SECTION)
      symbol.type = STT_TLS;
    if (symbol.binding != STB_LOCAL || symbol.section == noSection ||
        symbol.type == STT_GNU_IFUNC || (flags & FixupRow::KeepsSymbol) != 0)
      return;
    const std::uint64_t sectionFlags = object_.sections[symbol.section].flags;
    if ((sectionFlags & SHF_TLS) != 0 || ((sectionFlags & SHF_MERGE) != 0 && fixup.addend != 0))
      return;
    fixup.addend = wrappingAdd(fixup.addend, symbol.value);
    fixup.symbol = object_.sectionSymbol(symbol.section);
  }

  void store(const Fixup& fixup, Section& section, std::uint8_t flags) const {
    if (fixup.offset + fixup.bytes > section.bytes.size())
      throw Unsupported("a value other than zero in the section " + section.name);
    char* place = &section.bytes[fixup.offset];
    if ((flags & FixupRow::Plain) == 0)
      return emitter_.storeAddend(fixup, place);
    // LLVM's constants are cut to their width; what a person wrote is checked.
    const bool isSigned = (flags & FixupRow::Relative) != 0 && fixup.bytes < format_.addressBytes;
    if (fixup.origin != 0 && !(isSigned ? fitsSigned : fitsEitherWay)(fixup.addend, fixup.bytes))
      throw Unsupported("the " + std::string(isSigned ? "distance " : "value ") +
                        std::to_string(fixup.addend) + " does not fit in " +
                        std::to_string(8 * fixup.bytes) + " bits");
    std::memcpy(place, &fixup.addend, fixup.bytes);
  }

  Object& object_;
  const Emitter& emitter_;
  const ObjectFormat& format_;
  Evaluator evaluator_;
};

} // namespace

void resolveFixups(Object& object) {
  Resolver resolver(object);
  for (SectionId id = 0; id < object.sections.size(); ++id) {
    std::vector<Fixup>& fixups = object.sections[id].fixups;
    auto kept = fixups.begin();
    for (Fixup& fixup : fixups)
      blaming(fixup.origin, [&] {
        if (resolver.resolve(fixup, id))
          *kept++ = fixup;
      });
    fixups.erase(kept, fixups.end());
  }
}

} // namespace nj
