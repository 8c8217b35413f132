// Arithmetic on symbols. The assembler uses it while it reads, when few distances between labels
// are known, and layout uses it again when all are.
#pragma once

#include "compiler/mc/object.h"
#include "compiler/support/error.h"

#include <optional>

namespace nj {

/// A fault that shows only after the statement to blame has been read.
class LateError : public Unsupported {
public:
  LateError(Origin place, const std::string& message) : Unsupported(message), origin(place) {}
  Origin origin;
};

/// Runs `work`, and gives what it throws an origin if it has none.
template <typename Work>
void blaming(Origin origin, Work&& work) {
  try {
    work();
  } catch (const LateError&) {
    throw;
  } catch (const Unsupported& error) {
    throw LateError(origin, error.what());
  }
}

/// Wraps round at 64 bits.
constexpr std::int64_t wrappingAdd(std::int64_t left, std::uint64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + right);
}
bool fitsSigned(std::int64_t value, unsigned bytes);
/// As a signed number or as an unsigned one.
bool fitsEitherWay(std::int64_t value, unsigned bytes);

class Evaluator {
public:
  /// From the second label to the first, which lie in one section; nothing if it is not known.
  using Distance = std::function<std::optional<std::int64_t>(const Symbol&, const Symbol&)>;

  /// By default every label is where it says.
  explicit Evaluator(const Object& object, Distance distance = {})
      : object_(object), distance_(std::move(distance)) {}

  /// Does not look into formulas. Nothing if the result is no Sum.
  std::optional<Sum> combine(const Sum& left, Operator operation, const Sum& right) const;
  /// Replaces formulas and absolute symbols by their values. Throws if the result is no Sum.
  Sum evaluate(const Sum& value);
  /// Call when labels have moved. Returns the number of formulas that it had worked out.
  std::size_t forget();

private:
  std::optional<Sum> add(Sum left, Sum right) const;
  std::optional<std::int64_t> distance(SymbolId to, SymbolId from) const;
  Sum valueOf(SymbolId id);

  const Object& object_;
  Distance distance_;
  /// By formula; nothing while it is being worked out.
  std::unordered_map<std::uint32_t, std::optional<Sum>> known_;
  unsigned depth_ = 0;
};

} // namespace nj
