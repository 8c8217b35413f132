#include "harness/config/toml_table.h"

#include "harness/support/error.h"

#include <toml++/toml.h>

#include <algorithm>

namespace nightjar {

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::table* table;
  std::string file;
  /// How messages name this table: "[compiler.mine]".
  std::string title;

  std::shared_ptr<const Node> child(const toml::table* inner, std::string innerTitle) const {
    return std::make_shared<Node>(Node{document, inner, file, std::move(innerTitle)});
  }
};

namespace {

std::optional<double> parseBytes(const std::string& text) {
  static const std::map<std::string, double> units = {
      {"", 1},      {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string unit = trim(text.substr(digits));
  std::transform(unit.begin(), unit.end(), unit.begin(),
                 [](unsigned char c) { return std::tolower(c); });
  const std::optional<double> amount = parseNumber(text.substr(0, digits));
  if (!amount || !units.contains(unit))
    return std::nullopt;
  return *amount * units.at(unit);
}

} // namespace

TomlTable TomlTable::load(const Path& file) {
  constexpr std::size_t mostBytes = std::size_t{16} << 20;
  std::string content;
  try {
    content = readHead(file, mostBytes);
  } catch (const Fault& fault) {
    throw InputError("{}", fault.what());
  }
  if (content.size() == mostBytes)
    throw InputError("{}: the file is larger than 16 MiB", file.string());
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    throw InputError("{}:1: the file is UTF-16; save it as UTF-8", file.string());
  content = replaceAll(std::move(content), "\r\n", "\n");
  int line = 1;
  for (const std::string& text : split(content, '\n')) {
    if (toUtf8(text) != text)
      throw InputError("{}:{}: this line is not UTF-8; save the file as UTF-8", file.string(),
                       line);
    ++line;
  }
  try {
    const auto document = std::make_shared<toml::table>(toml::parse(content));
    return TomlTable(std::make_shared<Node>(Node{document, document.get(), file, "the file"}));
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }
}

std::string TomlTable::where(const std::string& key) const {
  const toml::node* value = node_->table->get(key);
  const toml::source_region& source = value != nullptr ? value->source() : node_->table->source();
  return fmt::format("{}:{}", node_->file, std::max(source.begin.line, 1U));
}

void TomlTable::fail(const std::string& key, const std::string& cause) const {
  throw InputError("{}: {}", where(key), cause);
}

void TomlTable::allowOnly(const Strings& keys) const {
  for (const auto& [key, value] : *node_->table) {
    const std::string name(key.str());
    if (!contains(keys, name))
      fail(name, fmt::format("unknown key \"{}\" in {}{}", name, node_->title,
                             suggestion(name, keys, "keys")));
  }
}

bool TomlTable::has(const std::string& key) const {
  return node_->table->contains(key);
}

bool TomlTable::isText(const std::string& key) const {
  return has(key) && node_->table->get(key)->is_string();
}

std::string TomlTable::text(const std::string& key) const {
  if (!has(key))
    fail(key, fmt::format("{} lacks the key \"{}\"", node_->title, key));
  if (!isText(key))
    fail(key, fmt::format("\"{}\" must be a string in quotes", key));
  std::string value = node_->table->get(key)->as_string()->get();
  if (trim(value).empty() || value.find('\0') != std::string::npos)
    fail(key, fmt::format("\"{}\" must not be empty or hold a NUL", key));
  return value;
}

std::string TomlTable::text(const std::string& key, const std::string& fallback) const {
  return has(key) ? text(key) : fallback;
}

Strings TomlTable::texts(const std::string& key) const {
  if (!has(key))
    return {};
  const toml::array* list = node_->table->get(key)->as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous(toml::node_type::string)))
    fail(key, fmt::format("\"{0}\" must be a list of strings, as in {0} = [\"a\", \"b\"]", key));
  Strings values;
  for (const toml::node& item : *list) {
    values.push_back(item.as_string()->get());
    if (values.back().find('\0') != std::string::npos)
      fail(key, fmt::format("\"{}\" must not hold a NUL", key));
  }
  return values;
}

Strings TomlTable::flags(const std::string& key) const {
  Strings values = texts(key);
  for (const std::string& flag : values) {
    const Strings words = splitWords(flag);
    if (words.empty())
      fail(key, fmt::format("\"{}\" holds an empty flag", key));
    // The value of a macro may well have blanks and dashes.
    const bool definesValue = flag.starts_with("-D") && contains(words[0], "=");
    if (words.size() > 1 && flag.starts_with('-') && words[1].starts_with('-') && words[1] != "-" &&
        !definesValue)
      fail(key, fmt::format(R"("{}" would reach the compiler as one word; write ["{}"])", flag,
                            join(words, R"(", ")")));
  }
  return values;
}

std::map<std::string, std::string> TomlTable::textMap(const std::string& key) const {
  const TomlTable inner = table(key);
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : *inner.node_->table)
    values.emplace(name.str(), inner.text(std::string(name.str())));
  return values;
}

bool TomlTable::boolean(const std::string& key, bool fallback) const {
  if (!has(key))
    return fallback;
  const auto* value = node_->table->get(key)->as_boolean();
  if (value == nullptr)
    fail(key, fmt::format("\"{}\" must be true or false", key));
  return value->get();
}

double TomlTable::number(const std::string& key, double fallback, double least, double most) const {
  if (!has(key))
    return fallback;
  const std::optional<double> value = node_->table->get(key)->value<double>();
  if (!value || std::isnan(*value) || *value < least || *value > most)
    fail(key,
         fmt::format("\"{}\" must be a number from {} to {}, without quotes", key, least, most));
  return *value;
}

int TomlTable::integer(const std::string& key, int fallback, int least, int most) const {
  if (has(key) && !node_->table->get(key)->is_integer())
    fail(key, fmt::format("\"{}\" must be a whole number, without quotes", key));
  return static_cast<int>(number(key, fallback, least, most));
}

std::uint64_t TomlTable::bytes(const std::string& key, std::uint64_t fallback) const {
  if (!has(key))
    return fallback;
  const std::optional<double> value =
      isText(key) ? parseBytes(text(key)) : node_->table->get(key)->value<double>();
  if (!value || std::isnan(*value) || *value < 1 || *value > 1e18)
    fail(key, fmt::format("\"{}\" must be a size, such as \"512 MB\" or \"2 GiB\"", key));
  return static_cast<std::uint64_t>(*value);
}

TomlTable TomlTable::table(const std::string& key) const {
  static const toml::table empty;
  const toml::table* inner = has(key) ? node_->table->get(key)->as_table() : &empty;
  if (inner == nullptr)
    fail(key, fmt::format("\"{0}\" must be a table; write [{0}] with single brackets", key));
  return TomlTable(node_->child(inner, fmt::format("[{}]", key)));
}

std::vector<TomlTable> TomlTable::tables(const std::string& key) const {
  if (!has(key))
    return {};
  const toml::array* list = node_->table->get(key)->as_array();
  if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
    fail(key, fmt::format("\"{0}\" must be a list of tables: [[{0}]] with double brackets, "
                          "or {0} = [{{ ... }}]",
                          key));
  std::vector<TomlTable> found;
  for (const toml::node& item : *list)
    found.push_back(TomlTable(node_->child(item.as_table(), fmt::format("[[{}]]", key))));
  return found;
}

std::vector<std::pair<std::string, TomlTable>>
TomlTable::namedTables(const std::string& key) const {
  const std::string advice = fmt::format("each {0} needs a name; write [{0}.NAME]", key);
  if (has(key) && !node_->table->get(key)->is_table())
    fail(key, advice);
  const TomlTable outer = table(key);
  std::vector<std::pair<std::string, TomlTable>> found;
  for (const auto& [name, value] : *outer.node_->table) {
    if (!value.is_table() || name.str().empty())
      outer.fail(std::string(name.str()), advice);
    found.emplace_back(name.str(), TomlTable(node_->child(
                                       value.as_table(), fmt::format("[{}.{}]", key, name.str()))));
  }
  return found;
}

} // namespace nightjar
