#include "harness/formats/lnt_old_report.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/submission_builder.h"

#include <algorithm>

namespace nightjar {
namespace {

using Renames = std::vector<std::pair<std::string_view, std::string_view>>;

/// From a test's suffix to its metric.
const Renames& suffixesOf(const std::string& tag) {
  static const Renames none;
  static const Renames nts = {{".compile", "compile_time"},
                              {".exec", "execution_time"},
                              {".mem", "mem_bytes"},
                              {".compile.status", "compile_status"},
                              {".exec.status", "execution_status"},
                              {".hash.status", "hash_status"}};
  static const Renames compile = {{".user", "user_time"},  {".user.status", "user_status"},
                                  {".sys", "sys_time"},    {".sys.status", "sys_status"},
                                  {".wall", "wall_time"},  {".wall.status", "wall_status"},
                                  {".size", "size_bytes"}, {".size.status", "size_status"},
                                  {".mem", "mem_bytes"},   {".mem.status", "mem_status"}};
  return tag == "compile" ? compile : tag == "nts" ? nts : none;
}

/// The test and the metric in a name that has lost its tag.
std::pair<std::string_view, std::string_view>
splitName(std::string_view name, const Renames& suffixes, const Place& place) {
  for (const auto& [suffix, metric] : suffixes)
    if (name.ends_with(suffix))
      return {name.substr(0, name.size() - suffix.size()), metric};
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos)
    place.refuse("the test {} does not end in a metric, such as .exec", cite(name));
  return {name.substr(0, dot), name.substr(dot + 1)};
}

void rename(Keys& keys, const std::string& from, const std::string& to, const Place& place) {
  auto node = keys.extract(from);
  if (node && keys.emplace(to, node.mapped()).first->second != node.mapped())
    place.refuse("{} and {} mean the same, but differ", cite(from), cite(to));
}

std::string_view spellingAt(Value object, std::string_view key) {
  const std::optional<Value> value = object.find(key);
  return value ? value->spelling() : "";
}

/// Version 0 padded orders with blanks, and gave a production Clang only its tag, where the
/// version line has the whole of "(tags/Apple/clang-318.0.58)".
std::string orderOfVersion0(Value info, std::string_view order) {
  if (info.find("inferred_run_order") && spellingAt(info, "inferred_run_order") != order)
    return std::string(order);
  std::string trimmed = trim(order);
  if (spellingAt(info, "cc_build") != "PROD" || spellingAt(info, "cc_name") != "clang" ||
      spellingAt(info, "cc_src_tag") != trimmed)
    return trimmed;
  constexpr std::string_view prefix = "clang-";
  const std::string_view version = spellingAt(info, "cc_version");
  const std::string line =
      firstLine(version.substr(std::min(version.find(" version "), version.size())));
  const std::size_t at = line.find(prefix);
  if (at == std::string::npos)
    return trimmed;
  std::string build = line.substr(at + prefix.size());
  build.resize(std::min(build.find_first_not_of("0123456789."), build.size()));
  return build.empty() ? trimmed : build;
}

void readMachine(Value machine, const std::string& tag, Submission& submission) {
  const Value name = machine.get("Name", "Machine");
  submission.machine = checkedName(name.text("Name"), "the machine's name", name.place());
  const std::optional<Value> info = machine.find("Info");
  if (!info)
    return;
  submission.machineKeys = keysOf(*info, "Info", {"id"});
  rename(submission.machineKeys, "name", "hostname", info->place());
  if (tag == "compile") {
    rename(submission.machineKeys, "hw.model", "hardware", info->place());
    rename(submission.machineKeys, "kern.version", "os_version", info->place());
  }
}

void readRun(Value run, const SuiteSchema& schema, Submission& submission) {
  setTimes(submission, findTime(run, "Start Time"), findTime(run, "End Time"));
  const Value info = run.get("Info", "Run");
  const std::optional<Value> version = info.find("__report_version__");
  if (version && version->spelling() != "0" && version->spelling() != "1")
    version->place().refuse("__report_version__ must be \"1\", not {}", version->describe());

  Strings leftOut = reservedRunKeys();
  append(leftOut, {"__report_version__", "tag", "run_order"});
  submission.runKeys = keysOf(info, "Info", leftOut);
  const std::string& field = schema.orderFields[0];
  if (!info.find("run_order") && info.find(field)) {
    readOrder(info, schema, submission);
    return;
  }
  const Value order = info.get("run_order", "the run's Info");
  if (schema.orderFields.size() > 1)
    order.place().refuse("run_order cannot stand for all of {}", join(schema.orderFields, ", "));
  const std::string_view text = order.text("run_order");
  const bool version0 = !version || version->spelling() == "0";
  submission.order =
      checkedName(version0 ? orderOfVersion0(info, text) : text, "run_order", order.place());
  submission.runKeys.erase(field);
}

} // namespace

bool isOldLntReport(Value root) {
  return (root.find("Run") || root.find("Machine")) && !root.find("run");
}

Submission readOldLntReport(Value root, const SuiteSchema& schema) {
  Submission head{.origin = std::string(root.place().origin)};
  std::string tag = suiteOfLntReport(root);
  if (tag.empty())
    tag = schema.name;
  readMachine(root.get("Machine", "the report"), tag, head);
  readRun(root.get("Run", "the report"), schema, head);

  SubmissionBuilder builder(schema);
  const std::string prefix = tag + '.';
  for (const Value test : root.get("Tests", "the report").items("Tests")) {
    const Value nameValue = test.get("Name", "a test");
    const Place place = nameValue.place();
    const std::string_view fullName = nameValue.text("a test's Name");
    if (!fullName.starts_with(prefix))
      place.refuse("the test {} does not start with the report's tag, {}", cite(fullName),
                   cite(prefix));
    if (const auto info = test.find("Info"); info && !info->members("a test's Info").empty())
      info->place().refuse("a test's Info must be empty");
    const auto [name, metric] = splitName(fullName.substr(prefix.size()), suffixesOf(tag), place);
    const std::uint32_t index = builder.test(name, place);
    const Value data = test.get("Data", "a test");
    if (metric == "profile")
      builder.addProfiles(index, data);
    else
      builder.addValues({index, knownMetric(schema, metric, place)}, data);
  }
  return builder.finish(std::move(head));
}

} // namespace nightjar
