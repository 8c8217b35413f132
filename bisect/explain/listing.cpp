#include "bisect/explain/listing.h"

#include "bisect/explain/line_diff.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar::explain {
namespace {

constexpr std::string_view labelMark = "\x01";
constexpr std::size_t none = std::string::npos;

struct Instruction {
  std::uint64_t address = 0;
  std::string text;
  /// What its relocation names.
  std::string symbol;
  /// The place in the same function that it refers to.
  std::optional<std::uint64_t> target;
};

std::optional<std::uint64_t> readHex(std::string_view word) {
  if (word.starts_with("0x"))
    word.remove_prefix(2);
  if (word.empty() || word.size() > 16 || word.find_first_not_of("0123456789abcdef") != none)
    return std::nullopt;
  return std::stoull(std::string(word), nullptr, 16);
}

std::string withoutNumbering(std::string symbol) {
  // x86 counts from the end of the instruction, which shows as a small negative addend.
  if (const std::size_t minus = symbol.rfind("-0x"); minus != none)
    symbol.erase(minus);
  if (!symbol.starts_with('.') && !symbol.starts_with("L."))
    return symbol;
  symbol.erase(std::min(symbol.find("+0x"), symbol.size()));
  if (symbol.starts_with(".L") || symbol.starts_with("L."))
    symbol.erase(symbol.find_last_not_of("0123456789._") + 1);
  return symbol;
}

std::size_t startOfComment(const std::string& text) {
  std::size_t start = text.size();
  for (const char* mark : {" # ", " @ ", " ; ", " // "})
    start = std::min(start, text.find(mark));
  return start;
}

/// Rewrites "1c <main+0x1c>", which is how both tools give an address.
void resolve(Instruction& instruction, std::uint64_t start, std::uint64_t end) {
  std::string& text = instruction.text;
  std::string name = withoutNumbering(instruction.symbol);
  const std::size_t open = text.find(" <");
  const std::size_t close = text.find('>', open);
  const std::size_t from = open == none ? none : text.find_last_of(" ,", open - 1) + 1;
  const std::optional<std::uint64_t> address =
      close == none ? std::nullopt : readHex(text.substr(from, open - from));
  const auto isInside = [&](std::uint64_t place) { return place >= start && place < end; };

  if (address && name.empty() && isInside(*address)) {
    instruction.target = address;
    name = labelMark;
  } else if (address && name.empty()) {
    name = text.substr(open + 2, std::min(text.find("+0x", open), close) - open - 2);
  }
  const std::size_t comment = startOfComment(text);
  if (address && from < comment) {
    text = text.substr(0, from) + name;
    return;
  }
  text = trim(text.substr(0, comment));
  if (name.empty())
    return;
  if (const std::size_t relative = text.find("[pc"); relative != none && instruction.target) {
    text = text.substr(0, relative) + name;
  } else if (const std::size_t base = text.find("(%rip)"); base != none) {
    const std::size_t offset = text.find_last_of(" ,*", base) + 1;
    text.replace(offset, base - offset, name);
  } else if (text.starts_with(".word ")) {
    const std::uint64_t addend = readHex(text.substr(6)).value_or(0);
    if (name.starts_with(".text") && addend != start && isInside(addend))
      instruction.target = addend;
    text = ".word " + (instruction.target                     ? std::string(labelMark)
                       : addend == 0 || name.starts_with('.') ? name
                                                              : fmt::format("{}+{}", name, addend));
  } else {
    text += "  <" + name + ">";
  }
}

/// ARM loads its constants from among the code. The constant says more than its place does.
void nameLiterals(std::vector<Instruction>& instructions) {
  for (Instruction& load : instructions) {
    if (!load.target || !load.text.starts_with("ldr") || load.text.starts_with("ldrd"))
      continue;
    const auto word =
        std::ranges::lower_bound(instructions, *load.target, {}, &Instruction::address);
    if (word == instructions.end() || word->target || !word->text.starts_with(".word "))
      continue;
    load.text = replaceAll(load.text, labelMark, "=" + word->text.substr(6));
    load.target.reset();
  }
}

/// x86 aligns loops with instructions that do nothing. Elsewhere a nop may fill a delay slot.
void dropPadding(std::vector<Instruction>& instructions) {
  const auto isOfX86 = [](const Instruction& each) { return contains(each.text, "%"); };
  if (std::ranges::none_of(instructions, isOfX86))
    return;
  std::erase_if(instructions, [](const Instruction& each) {
    return each.text.starts_with("nop") || contains(each.text, "cs nopw ") ||
           each.text == "xchg %ax,%ax";
  });
}

Listing normalise(std::vector<Instruction> instructions, std::uint64_t start, std::uint64_t size) {
  if (size != 0)
    std::erase_if(instructions,
                  [&](const Instruction& each) { return each.address >= start + size; });
  const std::uint64_t end = instructions.empty() ? start : instructions.back().address + 1;
  for (Instruction& instruction : instructions)
    resolve(instruction, start, end);
  nameLiterals(instructions);
  dropPadding(instructions);
  std::map<std::uint64_t, int> labels;
  for (const Instruction& instruction : instructions)
    if (instruction.target)
      labels[*instruction.target] = 0;
  int count = 0;
  for (auto& [address, label] : labels)
    label = ++count;
  Listing listing;
  auto next = labels.begin();
  for (const Instruction& instruction : instructions) {
    for (; next != labels.end() && next->first <= instruction.address; ++next)
      listing.push_back({std::string(labelMark) + ":", next->second});
    listing.push_back(
        {"  " + instruction.text, instruction.target ? labels.at(*instruction.target) : 0});
  }
  return listing;
}

void readLine(const std::string& line, std::vector<Instruction>& instructions) {
  const std::size_t colon = line.find(':');
  const std::optional<std::uint64_t> address = readHex(trim(line.substr(0, colon)));
  if (colon == none || !address)
    return;
  // LLVM shows the bytes of data even when told not to. They come before the first tab.
  const std::size_t tab = line.find('\t', colon);
  const Strings words = splitWords(line.substr(colon + 1));
  if (words.empty() || tab == none)
    return;
  if (!words[0].starts_with("R_"))
    instructions.push_back({*address, join(splitWords(line.substr(tab)), " ")});
  else if (words.size() > 1 && !instructions.empty() && instructions.back().symbol.empty() &&
           !words[1].starts_with("*ABS*"))
    instructions.back().symbol = words[1];
}

} // namespace

std::map<std::string, Listing> readListings(std::string_view output,
                                            const std::map<std::string, std::uint64_t>& sizes) {
  std::map<std::string, Listing> listings;
  std::string function;
  std::uint64_t start = 0;
  std::vector<Instruction> instructions;
  const auto finish = [&](const std::string& next) {
    if (!function.empty())
      listings[function] = normalise(std::move(instructions), start, sizes.at(function));
    instructions = {};
    function = next;
  };
  for (const std::string& line : split(output, '\n')) {
    const std::size_t open = line.find(" <");
    if (line.starts_with("Disassembly of section")) {
      finish("");
    } else if (open == none || !line.ends_with(">:") || !readHex(line.substr(0, open))) {
      readLine(line, instructions);
    } else if (const std::string name = line.substr(open + 2, line.size() - open - 4);
               sizes.contains(name)) {
      finish(name);
      start = readHex(line.substr(0, open)).value();
    }
  }
  finish("");
  return listings;
}

Sides<Strings> nameLabels(const Sides<Listing>& listings) {
  Sides<Strings> lines;
  for (const Side side : bothSides)
    for (const ListingLine& line : listings[side])
      lines[side].push_back(line.text);
  std::vector<Hunk> hunks = findHunks(lines.good, lines.bad);
  hunks.push_back({lines.good.size(), lines.good.size(), lines.bad.size(), lines.bad.size()});

  Sides<std::map<int, int>> names;
  Sides<std::size_t> at;
  int count = 0;
  const auto pass = [&](std::initializer_list<Side> sides) {
    const bool isLabel = lines[*sides.begin()][at[*sides.begin()]].starts_with(labelMark);
    count += int{isLabel};
    for (const Side side : sides) {
      if (isLabel)
        names[side][listings[side][at[side]].label] = count;
      ++at[side];
    }
  };
  for (const Hunk& hunk : hunks) {
    while (at.good < hunk.oldStart)
      pass({Side::Good, Side::Bad});
    while (at.good < hunk.oldEnd)
      pass({Side::Good});
    while (at.bad < hunk.newEnd)
      pass({Side::Bad});
  }
  for (const Side side : bothSides)
    for (std::size_t i = 0; i < lines[side].size(); ++i)
      lines[side][i] = replaceAll(lines[side][i], labelMark,
                                  fmt::format("L{}", names[side][listings[side][i].label]));
  return lines;
}

} // namespace nightjar::explain
