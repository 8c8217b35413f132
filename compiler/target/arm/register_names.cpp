#include "compiler/target/arm/register_names.h"

#include "compiler/assembler/matcher.h"

#include <algorithm>
#include <charconv>

namespace nj::arm {

using namespace assembler;

Register builtInRegister(std::string_view name) {
  struct Series {
    char letter;
    unsigned least, most;
    Register first;
  };
  static constexpr Series series[] = {
      {'r', 0, 15, R0}, {'s', 0, 31, S0}, {'d', 0, 15, D0}, {'a', 1, 4, R0}, {'v', 1, 8, R4}};
  static constexpr std::pair<std::string_view, Register> roles[] = {
      {"sp", SP}, {"lr", LR}, {"pc", PC}, {"ip", R12}, {"fp", R11}, {"sl", R10}, {"sb", R9}};
  if (name.size() < 2 || name.size() > 3)
    return noRegister;
  if (!isDigit(name[1])) {
    for (const auto& [role, reg] : roles)
      if (equalsIgnoringCase(name, role))
        return reg;
    return noRegister;
  }
  unsigned number = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data() + 1, end, number).ptr != end ||
      (name[1] == '0' && name.size() > 2))
    return noRegister;
  for (const Series& row : series)
    if (row.letter == toLower(name[0]) && number >= row.least && number <= row.most)
      return row.first + number - row.least;
  return noRegister;
}

Register RegisterNames::take(Cursor& cursor) const {
  Cursor ahead = cursor;
  const std::string_view name = ahead.word();
  Register reg = builtInRegister(name);
  if (reg == noRegister && !defined_.empty())
    if (const auto entry = defined_.find(lowerCase(name)); entry != defined_.end())
      reg = entry->second;
  if (reg != noRegister)
    cursor = ahead;
  return reg;
}

std::vector<Register> RegisterNames::takeList(Cursor& cursor) const {
  std::vector<Register> list;
  const char* start = cursor.position();
  if (!cursor.accept('{'))
    return list;
  const auto takeMember = [&] {
    const char* at = cursor.position();
    const Register reg = take(cursor);
    if (reg == noRegister)
      cursor.fail("expected a register");
    if (!list.empty() && registers[reg].registerClass != registers[list[0]].registerClass)
      throw SyntaxError(at, "a list holds registers of one kind");
    return reg;
  };
  do {
    list.push_back(takeMember());
    if (const char* dash = cursor.position(); cursor.accept('-')) {
      const Register last = takeMember();
      if (last < list.back())
        throw SyntaxError(dash, "a range of registers must ascend");
      while (list.back() != last)
        list.push_back(list.back() + 1);
    }
  } while (cursor.accept(','));
  cursor.expect('}');
  const auto isGap = [](Register one, Register next) { return next != one + 1; };
  if (registers[list[0]].registerClass != Core &&
      std::ranges::adjacent_find(list, isGap) != list.end())
    throw SyntaxError(start, "the VFP registers of a list must follow one another");
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return list;
}

void RegisterNames::define(std::string_view name, Cursor& cursor) {
  const Register reg = take(cursor);
  if (reg == noRegister)
    cursor.fail("expected a register");
  cursor.expectEnd();
  Register known = builtInRegister(name);
  if (known == noRegister)
    known = defined_.try_emplace(lowerCase(name), reg).first->second;
  if (known != reg)
    throw SyntaxError(startOf(name), "\"" + std::string(name) + "\" already names " +
                                         std::string(registerNames[known]));
}

void RegisterNames::forget(Cursor& cursor) {
  defined_.erase(lowerCase(cursor.name("a name that .req has defined")));
}

} // namespace nj::arm
