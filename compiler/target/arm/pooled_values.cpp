#include "compiler/target/arm/pooled_values.h"

#include "compiler/mc/dwarf.h"
#include "compiler/mc/emitter.h"

namespace nj::arm {

SymbolId PooledValues::add(const Sum& value, unsigned bytes) {
  Pool& pool = pools_[host_.section()];
  const auto [known, isNew] =
      pool.labels.try_emplace({value.symbol, value.minus, value.addend, value.kind, bytes});
  if (isNew) {
    Object& object = host_.object();
    known->second = object.addTemporary(".Lpooled" + std::to_string(object.symbols.size()));
    pool.entries.push_back({value, bytes, known->second, host_.origin()});
  }
  return known->second;
}

void PooledValues::place(SectionId section) {
  const auto pool = pools_.extract(section);
  if (pool.empty())
    return;
  Object& object = host_.object();
  object.align(section, 4);
  object.mark(section, object.emitter.format().dataMarker);
  for (const Entry& entry : pool.mapped().entries) {
    object.define(entry.label, section);
    Section& into = object.sections[section];
    if (entry.value.isConstant()) {
      into.appendInteger(entry.value.addend, entry.bytes);
    } else {
      appendFixup(into, entry.value, entry.bytes);
      into.fixups.back().origin = entry.origin;
    }
  }
}

void PooledValues::placeAll() {
  while (!pools_.empty())
    place(pools_.begin()->first);
}

} // namespace nj::arm
