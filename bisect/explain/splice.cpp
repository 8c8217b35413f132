#include "bisect/explain/splice.h"

#include "bisect/explain/object_edits.h"
#include "bisect/explain/obstacle.h"
#include "harness/support/hash.h"

#include <algorithm>
#include <numeric>

#include <elf.h>

namespace nightjar::explain {
namespace {

using Kind = Piece::Kind;
using Symbol = ObjectFile::Symbol;

std::set<std::string> undividedSections(const Sides<ObjectFile>& objects) {
  std::set<std::string> names = sectionsReachedByOffset(objects.good);
  names.merge(sectionsReachedByOffset(objects.bad));
  return names;
}

/// The symbol of a function, whose value may say more than where it starts.
const Symbol& symbolOf(const ObjectFile& object, const Piece& function) {
  return *std::ranges::find_if(object.symbols, [&](const Symbol& symbol) {
    return symbol.section == function.section && symbol.name == function.names[0];
  });
}

void addNew(Strings& names, const std::string& name) {
  if (!name.empty() && !contains(names, name))
    names.push_back(name);
}

} // namespace

Splice::Splice(const Sides<std::string>& objects)
    : objects_{ObjectFile(objects.good), ObjectFile(objects.bad)},
      undivided_(undividedSections(objects_)),
      pieces_{Pieces(objects_.good, undivided_), Pieces(objects_.bad, undivided_)},
      parents_(pieces_.good.all().size() + pieces_.bad.all().size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  pairUp();
  uniteUsersOfPrivateState();
  findUnits();
  for (const Side side : bothSides)
    keepDuplicateSections(objects_[side]);
}

Splice::Node Splice::node(Side side, std::size_t piece) const {
  return side == Side::Good ? piece : pieces_.good.all().size() + piece;
}

Side Splice::sideOf(Node node) const {
  return node < pieces_.good.all().size() ? Side::Good : Side::Bad;
}

const Piece& Splice::piece(Node node) const {
  return sideOf(node) == Side::Good ? pieces_.good.all()[node]
                                    : pieces_.bad.all()[node - pieces_.good.all().size()];
}

Splice::Node Splice::root(Node node) const {
  while (parents_[node] != node)
    node = parents_[node];
  return node;
}

void Splice::unite(Node first, Node second) {
  parents_[std::max(root(first), root(second))] = std::min(root(first), root(second));
}

void Splice::pairUp() {
  std::map<std::string, Node> byKey;
  for (Node each = 0; each < parents_.size(); ++each) {
    if (piece(each).key.empty())
      continue;
    const auto [known, isNew] = byKey.emplace(piece(each).key, each);
    if (isNew)
      continue;
    twins_[each] = known->second;
    twins_[known->second] = each;
    unite(each, known->second);
    // Either compiler's code may count on the alignment that it gave to the data.
    std::uint64_t& good = objects_.good.sections[piece(known->second).section].alignment;
    std::uint64_t& bad = objects_.bad.sections[piece(each).section].alignment;
    good = bad = std::max(good, bad);
  }

  std::map<std::string, std::size_t> definedByGood;
  for (const Side side : bothSides) {
    for (std::size_t i = 0; i < objects_[side].symbols.size(); ++i) {
      const Symbol& symbol = objects_[side].symbols[i];
      if (symbol.binding == STB_LOCAL || symbol.section == SHN_UNDEF ||
          symbol.section == SHN_COMMON)
        continue;
      if (side == Side::Good)
        definedByGood[symbol.name] = i;
      else if (definedByGood.contains(symbol.name))
        globals_.push_back({definedByGood.at(symbol.name), i});
    }
  }
  for (const Sides<std::size_t>& global : globals_) {
    const auto good = pieces_.good.of(objects_.good.symbols[global.good]);
    const auto bad = pieces_.bad.of(objects_.bad.symbols[global.bad]);
    if (good && bad)
      unite(node(Side::Good, *good), node(Side::Bad, *bad));
  }
}

void Splice::uniteUsersOfPrivateState() {
  std::map<Node, std::vector<Node>> users;
  std::vector<Node> pending;
  for (Node each = 0; each < parents_.size(); ++each) {
    for (const Piece::Reference& reference : piece(each).references)
      if (reference.target)
        users[node(sideOf(each), *reference.target)].push_back(each);
    if (piece(each).kind == Kind::Variable && !twins_.contains(each))
      pending.push_back(each);
  }
  for (std::set<Node> seen; !pending.empty();) {
    const Node state = pending.back();
    pending.pop_back();
    for (const Node user : users[state]) {
      unite(user, state);
      if (!twins_.contains(user) && seen.insert(user).second)
        pending.push_back(user);
    }
  }
}

/// Equal for two pieces that do the same. It covers what they alone can reach: their `helpers`.
std::string Splice::fingerprint(Node start, std::set<Node>& helpers) const {
  const Side side = sideOf(start);
  const ObjectFile& object = objects_[side];
  Hasher hasher;
  std::vector<Node> queue = {start};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Piece& here = piece(queue[next]);
    const std::string& bytes = object.sections[here.section].bytes;
    hasher.add(bytes.empty() ? "" : hashBytes(bytes.substr(here.start, here.end - here.start)));
    for (const Piece::Reference& reference : here.references) {
      const ObjectFile::Relocation& relocation =
          object.sections[reference.table].relocations[reference.entry];
      const Symbol& symbol = object.symbols[relocation.symbol];
      std::string name = symbol.name;
      if (reference.target) {
        const Node target = node(side, *reference.target);
        name = fmt::format("{} {}", piece(target).key, symbol.value - piece(target).start);
        if (!twins_.contains(target) && helpers.insert(target).second)
          queue.push_back(target);
      }
      hasher.add(fmt::format("{} {} {} {}", relocation.offset - here.start, relocation.type, name,
                             relocation.addend));
    }
  }
  return hasher.hex();
}

void Splice::findUnits() {
  std::map<Node, Unit> byRoot;
  std::vector<std::size_t> members(parents_.size());
  for (Node each = 0; each < parents_.size(); ++each)
    ++members[root(each)];
  for (Node each = 0; each < parents_.size(); ++each) {
    const Piece& here = piece(each);
    const bool paired = twins_.contains(each);
    if (!paired && members[root(each)] == 1 && here.kind != Kind::Startup)
      continue;
    Sides<std::set<Node>> helpers;
    if (paired && (sideOf(each) == Side::Good ||
                   fingerprint(each, helpers.bad) == fingerprint(twins_.at(each), helpers.good)))
      continue;
    differing_.insert({each, paired ? twins_.at(each) : each});
    Unit& unit = byRoot[root(each)];
    if (here.kind != Kind::Code) {
      for (const std::string& name : here.names)
        addNew(unit.variables, name);
      continue;
    }
    addNew(unit.functions, here.owner());
    for (const Node helper : helpers.bad)
      addNew(unit.functions, piece(helper).owner());
  }
  for (auto& [unitRoot, unit] : byRoot) {
    if (!unit.functions.empty())
      unit.variables.clear();
    unitRoots_.push_back(unitRoot);
    units_.push_back(std::move(unit));
  }
}

void Splice::bendReferences(Node source, const std::set<Node>& bad,
                            Sides<ObjectFile>& mixed) const {
  const Side side = sideOf(source);
  const Side other = opposite(side);
  for (const Piece::Reference& reference : piece(source).references) {
    const Node target = node(side, reference.target.value_or(0));
    if (!reference.target || !twins_.contains(target) ||
        bad.contains(root(target)) == (side == Side::Bad))
      continue;
    const Piece& unused = piece(target);
    const Piece& used = piece(twins_.at(target));
    std::uint32_t& index =
        mixed[side].sections[reference.table].relocations[reference.entry].symbol;
    const Symbol& symbol = objects_[side].symbols[index];
    const bool toLabel = unused.kind == Kind::Code && symbol.type != STT_FUNC &&
                         (piece(source).holdsLabels || piece(source).owner() == unused.owner());
    if (symbol.binding != STB_LOCAL || toLabel)
      continue;
    const bool perThread = (objects_[other].sections[used.section].flags & SHF_TLS) != 0;
    Symbol place{.value = used.start + symbol.value - unused.start,
                 .type = static_cast<std::uint8_t>(perThread ? STT_TLS : STT_NOTYPE),
                 .section = static_cast<std::uint16_t>(used.section)};
    if (symbol.type == STT_FUNC && unused.kind == Kind::Code)
      place = symbolOf(objects_[other], used);
    place.name = fmt::format("{}.{}", nameOf(other), place.type);
    index = exportPlace(mixed[other], place, mixed[side]);
  }
}

/// Sees to it that a copy which was not chosen has no effect.
void Splice::retire(Node unused, Sides<ObjectFile>& mixed) const {
  const Side side = sideOf(unused);
  const Side other = opposite(side);
  const Piece& here = piece(unused);
  if (here.kind == Kind::Startup)
    emptySection(mixed[side], here.section);
  if (here.kind != Kind::Code || here.alone || !twins_.contains(unused))
    return;
  Symbol place = symbolOf(objects_[other], piece(twins_.at(unused)));
  place.name = fmt::format("{}.{}", nameOf(other), place.type);
  // It does no harm to run the wrong one of two equal copies.
  if (!addJump(mixed[side], here, exportPlace(mixed[other], place, mixed[side])) &&
      differing_.contains(unused) && symbolOf(objects_[side], here).binding == STB_LOCAL)
    throw Obstacle("{} is too short to be redirected", here.names[0]);
}

Sides<std::string> Splice::mix(const Parts& bad) const {
  std::set<Node> badRoots;
  for (const std::size_t unit : bad)
    badRoots.insert(unitRoots_.at(unit));
  const auto unusedSide = [&](Node each) {
    return badRoots.contains(root(each)) ? Side::Good : Side::Bad;
  };
  Sides<ObjectFile> mixed = objects_;
  for (Node each = 0; each < parents_.size(); ++each)
    bendReferences(each, badRoots, mixed);
  // Only now, since it moves relocations within their tables.
  for (Node each = 0; each < parents_.size(); ++each)
    if (sideOf(each) == unusedSide(each))
      retire(each, mixed);
  for (const Sides<std::size_t>& global : globals_) {
    const std::optional<std::size_t> good = pieces_.good.of(objects_.good.symbols[global.good]);
    const Side unused = good ? unusedSide(node(Side::Good, *good)) : Side::Bad;
    undefine(mixed[unused].symbols[global[unused]]);
  }
  return {mixed.good.bytes(), mixed.bad.bytes()};
}

} // namespace nightjar::explain
