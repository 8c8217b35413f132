// The command line: which options there are, and how errors become exit statuses.

#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"
#include "harness/support/startup.h"

#include <CLI/CLI.hpp>

#include <csignal>

namespace nightjar::cli {
namespace {

using Handler = int (*)(const Options&);

/// For a mistyped command, CLI11 would say only that a word was not expected.
void checkCommandNames(const CLI::App& app, const Strings& words) {
  const CLI::App* parent = &app;
  for (const std::string& word : words) {
    Strings names;
    for (const CLI::App* command : parent->get_subcommands({}))
      names.push_back(command->get_name());
    if (names.empty() || contains({"-h", "--help", "--version"}, word))
      return;
    if (word.starts_with('-'))
      throw InputError("options come after the command, so give one of {} before {}",
                       join(names, ", "), word);
    if (!contains(names, word))
      throw InputError("there is no command \"{}\"{}", word, suggestion(word, names, "commands"));
    parent = parent->get_subcommand(word);
  }
}

class Parser {
public:
  Parser();
  int run(int argc, char** argv);

private:
  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& summary,
                Handler handler, const std::string& examples);
  void addSelection(CLI::App& command);
  void addMeasuringCommands();
  void addBisect();
  void addDatabaseCommands();
  int fail(int status, const std::string& message) const;

  CLI::App app_{"Nightjar finds what a compiler made worse, bisects it, and tests the revert.",
                "nightjar"};
  Options options_;
  Handler handler_ = nullptr;
};

CLI::App& Parser::add(CLI::App& parent, const std::string& name, const std::string& summary,
                      Handler handler, const std::string& examples) {
  CLI::App& command = *parent.add_subcommand(name, summary);
  command.add_option("--config", options_.config, "The config file (default: nightjar.toml)")
      ->type_name("FILE");
  command.add_flag("--json", options_.json, "Print one JSON document");
  command.add_flag("-q,--quiet", options_.quiet, "Show no progress");
  command.footer("Examples:\n" + indent(examples, "  "));
  command.callback([this, handler] { handler_ = handler; });
  return command;
}

void Parser::addSelection(CLI::App& command) {
  command.add_option("--job", options_.selection.jobs, "Only this job; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--test", options_.selection.tests, "Only this test or suite; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void Parser::addMeasuringCommands() {
  CLI::App& night = add(app_, "nightly", "Measure the tip, bisect what got worse, test reverts",
                        nightly, "nightjar nightly\nnightjar nightly --since v1.2 --job arm-O2");
  addSelection(night);
  night
      .add_option("--since", options_.night.since,
                  "Compare with this revision, not the last night's")
      ->type_name("REV");
  night.add_flag_callback(
      "--no-bisect", [this] { options_.night.bisect = false; },
      "Only find changes; `nightjar bisect ID` does the rest");
  night.add_flag_callback(
      "--no-revert", [this] { options_.night.revert = false; }, "Prepare no reverts");

  CLI::App& once =
      add(app_, "run", "Build, measure and store one revision", cli::run,
          "nightjar run\nnightjar run --rev main~10 --test core/chess --json --functions");
  addSelection(once);
  once.add_option("--rev", options_.revision, "A commit or release (default: the tip)")
      ->type_name("REV");
  once.add_flag("--functions", options_.functions, "With --json, add instructions by function");

  CLI::App& both =
      add(app_, "compare", "Two revisions side by side, measuring what is missing", compare,
          "nightjar compare 19 22\nnightjar compare main my-branch --test core");
  addSelection(both);
  both.add_option("A", options_.earlier, "The revision to compare with")
      ->required()
      ->type_name("REV");
  both.add_option("B", options_.later, "The revision to judge")->required()->type_name("REV");
}

void Parser::addBisect() {
  CLI::App& command = add(
      app_, "bisect", "Find the culprit of a regression, or of anything in a git history", bisect,
      "nightjar bisect 3\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --script ./test.sh\n"
      "nightjar bisect --repo . --good v1.0 --bad HEAD --build make --value 'wc -c < app'\n"
      "nightjar bisect --repo ../cc --good v1 --bad v2 --build 'make install prefix=$PREFIX' \\\n"
      "    --cc bin/cc --source hot.c --target armv6 --flags=-O2 --metric run.instructions");
  OneShot& request = options_.oneShot;
  const auto text = [&](const char* name, std::string& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type);
  };
  CLI::Option* repo = text("--repo", request.repo, "DIR", "A git repository; it is only read");
  command.add_option("ID", options_.id, "A regression, as `nightjar regressions` lists it")
      ->excludes(repo);
  repo->needs(text("--good", request.good, "REV", "A revision without the problem")->needs(repo));
  repo->needs(text("--bad", request.bad, "REV", "A later one with it")->needs(repo));
  CLI::Option* build =
      text("--build", request.build, "CMD", "Run in a checkout first, with $PREFIX set")
          ->needs(repo);
  CLI::Option* script =
      text("--script", request.script, "CMD", "Exit 0 is good, 125 cannot test, all else bad")
          ->needs(repo);
  command.add_flag("--flaky", request.flaky, "The script fails only sometimes")->needs(script);
  CLI::Option* value =
      text("--value", request.value, "CMD", "Its last line is a number; lower is better")
          ->needs(repo);
  command.add_flag("--higher-is-better", request.higherIsBetter, "For --value")->needs(value);
  CLI::Option* cc =
      text("--cc", request.cc, "PATH", "The compiler, relative to $PREFIX")->needs(build);
  cc->needs(text("--source", request.source, "FILE", "The program to compile")->needs(cc));
  cc->needs(
      text("--metric", request.metric, "M", "status, run.instructions, size.text…")->needs(cc));
  text("--expect", request.expect, "FILE", "Its expected output")->needs(cc);
  text("--target", request.target, "T", "native (default), armv6, aarch64, mips64el")->needs(cc);
  command.add_option("--flags", request.flags, "For the compiler, as in --flags='-O2 -g'")
      ->type_name("F")
      ->allow_extra_args(false)
      ->needs(cc);
  script->excludes(value)->excludes(cc);
  value->excludes(cc);
  command.add_option("--threshold", request.threshold, "The smallest change that counts")
      ->type_name("PERCENT")
      ->check(CLI::NonNegativeNumber.description(""))
      ->needs(repo);
  command.add_option("--timeout", request.timeout, "Stop one run of the command or program")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(repo);
}

void Parser::addDatabaseCommands() {
  CLI::App& db = *app_.add_subcommand("db", "Start, stop, migrate, dump or restore the database");
  db.require_subcommand(1);
  db.footer("Examples:\n  nightjar db stop\n  psql \"$(nightjar db url)\"\n  nightjar db dump "
            "nights.dump");
  add(db, "start", "Start the private server", dbStart, "nightjar db start");
  add(db, "stop", "Stop the private server", dbStop, "nightjar db stop");
  add(db, "status", "Say whether the database is running", dbStatus, "nightjar db status");
  add(db, "url", "Print the connection string", dbUrl, "psql \"$(nightjar db url)\"");
  add(db, "migrate", "Bring the schema up to date", dbMigrate, "nightjar db migrate");
  add(db, "dump", "Write everything to a file", dbDump, "nightjar db dump nights.dump")
      .add_option("FILE", options_.file, "The file to write")
      ->required();
  CLI::App& restore =
      add(db, "restore", "Read a dump", dbRestore, "nightjar db restore nights.dump");
  restore.add_option("FILE", options_.file, "What `db dump` wrote")->required();
  restore.add_flag("--replace", options_.force, "Discard the runs that the database holds");
}

Parser::Parser() {
  app_.set_version_flag("--version", "nightjar " NIGHTJAR_VERSION);
  app_.require_subcommand(0, 1);
  addMeasuringCommands();
  add(app_, "regressions", "List the open regressions", regressions,
      "nightjar regressions\nnightjar regressions --all --json")
      .add_flag("--all", options_.all, "Closed ones too");
  addBisect();
  add(app_, "revert", "Prepare and test the revert of a regression's culprit", revert,
      "nightjar revert 3")
      .add_option("ID", options_.id, "A regression, as `nightjar regressions` lists it")
      ->required();
  add(app_, "doctor", "Check this machine and the config", doctor, "nightjar doctor");
  add(app_, "init", "Write a first config", init, "nightjar init")
      .add_flag("--force", options_.force, "Replace a config that exists");
  addDatabaseCommands();
  app_.footer("Examples:\n  nightjar init && nightjar nightly\n  nightjar compare 19 22\n"
              "  nightjar bisect --help\n\n"
              "Environment:\n  NIGHTJAR_HOME  the state folder (default: ~/.local/state/nightjar)\n"
              "  NIGHTJAR_DB    a libpq connection string (default: a private PostgreSQL)\n\n"
              "Exit status: 0 done, 1 a new regression, 2 bad usage or input, 3 a fault of the "
              "infrastructure");
}

int Parser::fail(int status, const std::string& message) const {
  log::error(message);
  if (options_.json)
    std::fputs(objectJson({{"error", message}}).c_str(), stdout);
  return status;
}

int Parser::run(int argc, char** argv) {
  try {
    checkCommandNames(app_, {argv + 1, argv + argc});
    app_.parse(argc, argv);
    if (handler_ == nullptr) {
      std::fputs(app_.help().c_str(), stderr);
      return exitBadInput;
    }
    log::setQuiet(options_.quiet);
    return handler_(options_);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0)
      return app_.exit(error);
    const std::vector<CLI::App*> given = app_.get_subcommands();
    return fail(exitBadInput, fmt::format("{}; see `nightjar {}--help`", error.what(),
                                          given.empty() ? "" : given[0]->get_name() + " "));
  } catch (const InputError& error) {
    return fail(exitBadInput, error.what());
  } catch (const Interrupted&) {
    log::error("interrupted; finished runs are kept, and the same command goes on from there");
    // Ending by the signal lets a calling shell know that it should stop too.
    std::raise(interruptSignal());
    return exitFault;
  } catch (const std::exception& error) {
    return fail(exitFault, error.what());
  }
}

} // namespace
} // namespace nightjar::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options can throw here
int main(int argc, char** argv) {
  nightjar::prepareDescriptors();
  nightjar::catchInterrupts();
  return nightjar::cli::Parser().run(argc, argv);
}
