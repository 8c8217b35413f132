#include "cli/options.h"

#include "cli/commands.h"
#include "cli/manual.h"
#include "harness/support/error.h"

#include <CLI/CLI.hpp>

namespace nightjar::cli {
namespace {

std::multimap<int, void (*)(const Command&)>& declarations() {
  static std::multimap<int, void (*)(const Command&)> all;
  return all;
}

/// CLI11's own lists what each option needs and excludes, which buries the descriptions. The errors
/// say that when it matters.
class PlainHelp : public CLI::Formatter {
public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const bool takesValue = option->get_expected_max() > 0;
    return std::string(takesValue && !option->get_positional() ? " " + option->get_type_name()
                                                               : "") +
           (option->get_expected_max() > 1 ? " ..." : "");
  }
};

/// `help COMMAND` and `version`, as git has them.
Strings withHelpAsOption(Strings words) {
  if (!words.empty() && contains(Strings{"help", "version"}, words.front())) {
    words.push_back("--" + words.front());
    words.erase(words.begin());
  }
  return words;
}

/// For a mistyped command, CLI11 would say only that a word was not expected.
void checkCommandNames(const CLI::App& app, const Strings& words) {
  const CLI::App* parent = &app;
  for (const std::string& word : words) {
    Strings names;
    Strings hidden;
    for (const CLI::App* command : parent->get_subcommands({}))
      (command->get_group().empty() ? hidden : names).push_back(command->get_name());
    if (names.empty() || contains({"-h", "--help", "--version"}, word) || contains(hidden, word))
      return;
    if (word.starts_with('-'))
      throw InputError("options come after the command, so give one of {} before {}",
                       join(names, ", "), word);
    if (!contains(names, word))
      throw InputError("there is no command \"{}\"{}", word, suggestion(word, names, "commands"));
    parent = parent->get_subcommand(word);
  }
}

/// Says what is wrong with the words of a command that could not be parsed.
std::string describeMistake(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* command = &app;
  std::string path = app.get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  Strings known;
  for (const CLI::Option* option : command->get_options())
    for (const std::string& name : option->get_lnames())
      known.push_back("--" + name);
  // A mistyped option comes first, since it also makes the right one look absent.
  for (const std::string& word : command->remaining())
    if (const std::string name = word.substr(0, word.find('='));
        name.starts_with("--") && name != "--" && !contains(known, name))
      return fmt::format("`{}` has no option {}{}", path, name, suggestion(name, known, "options"));
  Strings children;
  for (const CLI::App* child : command->get_subcommands({}))
    children.push_back(child->get_name());
  if (command != &app && !children.empty())
    return fmt::format("`{}` needs one of {}", path, join(children, ", "));
  return fmt::format("{}; see `{} --help`", error.what(), path);
}

/// CLI11 would say only that it "could not convert" it.
std::string checkWholeNumber(const std::string& text) {
  const std::string digits = text.substr(text.starts_with('-') ? 1 : 0);
  const bool whole = !digits.empty() && digits.find_first_not_of("0123456789") == std::string::npos;
  return whole ? "" : "\"" + text + "\" is not a whole number";
}

void declareAll(CLI::App& app, Invocation& invocation) {
  app.name("nightjar");
  app.formatter(std::make_shared<PlainHelp>());
  app.description("Nightjar finds what a compiler made worse, bisects it, and tests the revert.");
  app.set_version_flag("--version", "nightjar " NIGHTJAR_VERSION);
  app.require_subcommand(0, 1);
  for (const auto& [rank, declare] : declarations())
    declare(Command(app, invocation));
  app.footer("Examples:\n  nightjar init && nightjar nightly\n  nightjar compare 19 22\n"
             "  nightjar bisect --help\n\n"
             "Environment:\n  NIGHTJAR_HOME  the state folder (default: ~/.local/state/nightjar)\n"
             "  NIGHTJAR_DB    a libpq connection string (default: a private PostgreSQL)\n\n"
             "Exit status: 0 done, 1 a new regression, 2 bad usage or input, 3 a fault of the "
             "infrastructure");
}

void describe(const CLI::App& app, const std::string& path, std::vector<CommandHelp>& commands) {
  CommandHelp command{path, app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    OptionHelp& help = command.options.emplace_back();
    for (const std::string& name : option->get_snames())
      help.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames())
      help.names.push_back("--" + name);
    if (option->get_expected_max() > 0)
      help.value = help.names.empty() ? option->get_name() : option->get_type_name();
    help.text = option->get_description();
  }
  const auto shown =
      app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
  for (const CLI::App* child : shown)
    command.children.push_back(child->get_name());
  commands.push_back(std::move(command));
  for (const CLI::App* child : shown)
    describe(*child, path + " " + child->get_name(), commands);
}

} // namespace

Option Option::required() const {
  return Option(option_->required());
}

Option Option::needs(Option other) const {
  return Option(option_->needs(other.option_));
}

Option Option::excludes(Option other) const {
  return Option(option_->excludes(other.option_));
}

Option Option::oneOf(const Strings& words) const {
  return Option(option_->check(CLI::IsMember(words).description("")));
}

Option Option::positive() const {
  return Option(option_->check([](const std::string& text) {
    return parseNumber(text).value_or(0) > 0 ? "" : text + " is not a number above 0";
  }));
}

Option Option::notNegative() const {
  return Option(option_->check([](const std::string& text) {
    return parseNumber(text).value_or(-1) >= 0 ? "" : text + " is not a number of 0 or more";
  }));
}

Command Command::add(const char* name, const char* summary, Handler handler,
                     const char* examples) const {
  const Command command(*app_->add_subcommand(name, summary), *invocation_);
  Options& options = invocation_->options;
  command.option("--config", options.config, "FILE", "The config file (default: nightjar.toml)");
  command.flag("--json", options.json, "Print one JSON document");
  command.flag("-q,--quiet", options.quiet, "Show no progress");
  command.app_->footer("Examples:\n" + indent(examples, "  "));
  command.app_->callback(
      [chosen = invocation_, handler = std::move(handler)] { chosen->handler = handler; });
  return command;
}

Command Command::addGroup(const char* name, const char* summary, const char* examples) const {
  CLI::App& group = *app_->add_subcommand(name, summary);
  group.require_subcommand(1);
  group.footer("Examples:\n" + indent(examples, "  "));
  return {group, *invocation_};
}

Command Command::hide() const {
  app_->group("");
  return *this;
}

Option Command::option(const char* name, std::string& value, const char* type,
                       const char* help) const {
  return Option(app_->add_option(name, value, help)->type_name(type));
}

Option Command::option(const char* name, Strings& values, const char* type,
                       const char* help) const {
  return Option(
      app_->add_option(name, values, help)->type_name(type)->allow_extra_args(name[0] != '-'));
}

Option Command::option(const char* name, double& value, const char* type, const char* help) const {
  return Option(app_->add_option(name, value, help)->type_name(type));
}

Option Command::option(const char* name, int& value, const char* type, const char* help) const {
  return Option(app_->add_option(name, value, help)->type_name(type)->check(checkWholeNumber));
}

Option Command::option(const char* name, std::int64_t& value, const char* type,
                       const char* help) const {
  return Option(app_->add_option(name, value, help)->type_name(type)->check(checkWholeNumber));
}

Option Command::flag(const char* name, bool& value, const char* help) const {
  return Option(app_->add_flag_callback(name, [&value, given = !value] { value = given; }, help));
}

Declaration::Declaration(int rank, void (*declare)(const Command& root)) {
  declarations().emplace(rank, declare);
}

std::vector<CommandHelp> describeCommands() {
  CLI::App app;
  Invocation unused;
  declareAll(app, unused);
  std::vector<CommandHelp> commands;
  describe(app, app.get_name(), commands);
  return commands;
}

void parseCommandLine(int argc, char** argv, Invocation& invocation) {
  CLI::App app;
  declareAll(app, invocation);
  const Strings words = withHelpAsOption({argv + 1, argv + argc});
  try {
    checkCommandNames(app, words);
    app.parse(Strings(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) {
      std::ostringstream text;
      app.exit(error, text, text);
      invocation.handler = [help = text.str()](const Options&) {
        print(help);
        return exitDone;
      };
      return;
    }
    invocation.options.json = contains(words, "--json");
    throw InputError("{}", describeMistake(app, error));
  }
  if (!invocation.handler)
    invocation.handler = [help = app.help()](const Options&) {
      std::fputs(help.c_str(), stderr);
      return exitBadInput;
    };
}

} // namespace nightjar::cli
