#include "harness/input/document.h"

#include <memory>

#include <yaml.h>

namespace nightjar {
namespace {

void addScalar(Document& document, const yaml_event_t& event, std::size_t line) {
  const std::string_view text(reinterpret_cast<const char*>(event.data.scalar.value),
                              event.data.scalar.length);
  const bool null = event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (text.empty() || text == "~" || text == "null");
  document.add(null ? Value::Kind::Null : Value::Kind::Text, null ? "" : text, line);
}

} // namespace

Document parseYaml(std::string_view text, std::string origin) {
  Document document(std::move(origin));
  if (text.empty())
    return document;
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0)
    throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  for (;;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0)
      document.place(parser.problem_mark.line + 1)
          .refuse("not valid YAML: {}", parser.problem != nullptr ? parser.problem : "unreadable");
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> held(&event, yaml_event_delete);
    const std::size_t line = event.start_mark.line + 1;
    switch (event.type) {
    case YAML_STREAM_END_EVENT:
      return document;
    case YAML_SCALAR_EVENT:
      addScalar(document, event, line);
      break;
    case YAML_SEQUENCE_START_EVENT:
      document.open(Value::Kind::List, line);
      break;
    case YAML_MAPPING_START_EVENT:
      document.open(Value::Kind::Object, line);
      break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
      document.close();
      break;
    case YAML_ALIAS_EVENT:
      document.place(line).refuse("YAML aliases are not read; write the value out");
    default:
      break;
    }
  }
}

} // namespace nightjar
