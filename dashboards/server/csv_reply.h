// Any reply of the API as CSV. It is made from the JSON, so the two cannot differ: each item of a
// list is a row, and the keys of nested objects are joined by dots.
#pragma once

#include "harness/support/text.h"

namespace nightjar::server {

struct CsvShape {
  /// The keys of the lists that make the table; none if the route has no CSV. With several, the
  /// first column says which one a row is from.
  Strings lists;
  /// An item's own lists are columns, and it gives a row for each of their places.
  bool unrolled = false;
  /// A list at the top whose items go with those places.
  std::string along;
};

std::string csvOf(const std::string& json, const CsvShape& shape);

} // namespace nightjar::server
