#include "dashboards/server/csv_reply.h"

#include "harness/input/csv.h"
#include "harness/input/document.h"

#include <map>

namespace nightjar::server {
namespace {

using Kind = Value::Kind;

std::vector<Value> itemsOf(Value list) {
  std::vector<Value> items;
  for (const Value item : list.items("a list"))
    items.push_back(item);
  return items;
}

/// Columns come into being as rows bring them.
class Table {
public:
  using Cells = Strings;

  void put(Cells& row, const std::string& column, std::string cell) {
    const auto [place, added] = places_.try_emplace(column, header_.size());
    if (added)
      header_.push_back(csvCell(column));
    row.resize(header_.size());
    row[place->second] = std::move(cell);
  }

  /// The items of a list of plain values share a cell. Those of any other list get columns.
  void put(Cells& row, const std::string& column, Value value) {
    const std::string prefix = column.empty() ? "" : column + ".";
    if (value.is(Kind::Object)) {
      for (const auto& [key, member] : value.members("an object"))
        put(row, prefix + std::string(key), member);
    } else if (value.is(Kind::List)) {
      Strings plain;
      std::size_t number = 0;
      for (const Value item : value.items("a list")) {
        if (item.is(Kind::Object) || item.is(Kind::List))
          put(row, prefix + std::to_string(++number), item);
        else
          plain.emplace_back(item.is(Kind::Null) ? "null" : item.spelling());
      }
      if (number == 0)
        put(row, column, csvCell(join(plain, " ")));
    } else {
      put(row, column.empty() ? "name" : column,
          value.is(Kind::Text)   ? csvCell(value.spelling())
          : value.is(Kind::Null) ? ""
                                 : std::string(value.spelling()));
    }
  }

  void add(Cells row) { rows_.push_back(std::move(row)); }

  std::string text() {
    std::string text = join(header_, ",") + "\n";
    for (Cells& row : rows_) {
      row.resize(header_.size());
      text += join(row, ",") + "\n";
    }
    return text;
  }

private:
  Cells header_;
  std::map<std::string, std::size_t> places_;
  std::vector<Cells> rows_;
};

void unroll(Table& table, Value item, const std::string& alongName,
            const std::vector<Value>& along) {
  Table::Cells shared;
  std::vector<std::pair<std::string, std::vector<Value>>> columns;
  for (const auto& [key, member] : item.members("an object")) {
    if (!member.is(Kind::List))
      table.put(shared, std::string(key), member);
    else if (std::vector<Value> items = itemsOf(member);
             !items.empty() && !items[0].is(Kind::Object))
      columns.emplace_back(key, std::move(items));
  }
  for (std::size_t place = 0; !columns.empty() && place < columns[0].second.size(); ++place) {
    Table::Cells row = shared;
    if (place < along.size())
      table.put(row, alongName, along[place]);
    for (const auto& [name, items] : columns)
      table.put(row, name, items.at(place));
    table.add(std::move(row));
  }
}

} // namespace

std::string csvOf(const std::string& json, const CsvShape& shape) {
  const Document document = parseJson(json, "the reply");
  const auto listAt = [&](const std::string& key) {
    return key.empty() ? std::vector<Value>() : itemsOf(document.root().get(key, "the reply"));
  };
  const std::vector<Value> along = listAt(shape.along);
  Table table;
  for (const std::string& list : shape.lists) {
    for (const Value item : listAt(list)) {
      if (shape.unrolled) {
        unroll(table, item, shape.along, along);
        continue;
      }
      Table::Cells row;
      if (shape.lists.size() > 1)
        table.put(row, "table", list);
      table.put(row, "", item);
      table.add(std::move(row));
    }
  }
  // Without rows there are no columns, and readers refuse a file without a header.
  const std::string text = table.text();
  return text == "\n" ? shape.lists.front() + text : text;
}

} // namespace nightjar::server
