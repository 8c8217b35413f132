#include "cli/manual.h"

#include "cli/commands.h"
#include "harness/formats/json_report.h"

#include <fmt/core.h>

#include <ranges>

namespace nightjar::cli {
namespace {

std::string format;

std::string roff(const std::string& text) {
  const std::string escaped =
      replaceAll(replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  return indent(replaceAll(escaped, "…", "..."), "\\&") + "\n";
}

std::string manPage(const std::vector<CommandHelp>& commands) {
  std::string page =
      ".TH NIGHTJAR 1\n.SH NAME\nnightjar \\- track a compiler's regressions, bisect them, and "
      "test the reverts\n.SH SYNOPSIS\n.B nightjar\n.I command\n[options]\n.SH DESCRIPTION\n" +
      roff(commands.front().summary) + ".PP\nEvery command takes:\n";
  const auto isCommon = [](const OptionHelp& option) {
    return !option.names.empty() &&
           contains({"--help", "--config", "--json", "--quiet"}, option.names.back());
  };
  const auto describe = [&](const CommandHelp& command, bool common) {
    for (const OptionHelp& option : command.options)
      if (isCommon(option) == common)
        page += ".TP\n.B " + roff(trim(join(option.names, ", ") + " " + option.value)) +
                roff(option.text);
  };
  describe(commands.at(1), true);
  page += ".PP\n.nf\n" + roff(commands.front().footer) + ".fi\n.SH COMMANDS\n";
  for (const CommandHelp& command : commands) {
    if (&command == commands.data())
      continue;
    page += ".SS " + roff(command.path) + roff(command.summary + ".");
    describe(command, false);
    page += ".PP\n.nf\n" + roff(command.footer) + ".fi\n";
  }
  return page + ".SH SEE ALSO\nThe manual is in\n.IR share/doc/nightjar ,\nbeside the folder of "
                "this program.\n";
}

Strings wordsAfter(const CommandHelp& command) {
  Strings words = command.children;
  for (const OptionHelp& option : command.options)
    append(words, option.names);
  return words;
}

/// The cases of a shell's `case` that offer each command's words through `offer`.
std::string cases(const std::vector<CommandHelp>& commands, std::string_view offer) {
  std::string text;
  // The longest path first.
  for (const CommandHelp& command : std::views::reverse(commands))
    text += fmt::format("    \"{} \"*) {}({}) ;;\n", command.path, offer,
                        join(wordsAfter(command), " "));
  return text;
}

std::string bashCompletion(const std::vector<CommandHelp>& commands) {
  return fmt::format(R"sh(_nightjar() {{
  local offered
  case "nightjar ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "${{offered[*]}}" -- "${{COMP_WORDS[COMP_CWORD]}}")
  # Where no command is wanted and no option is begun, a file is the best guess.
  if [[ ${{offered[0]}} == -* && ${{COMP_WORDS[COMP_CWORD]}} != -* ]]; then COMPREPLY=(); fi
}}
complete -o default -F _nightjar nightjar
)sh",
                     cases(commands, "offered="));
}

std::string zshCompletion(const std::vector<CommandHelp>& commands) {
  return fmt::format(R"sh(#compdef nightjar
local -a offered
  case "nightjar ${{words[2,CURRENT-1]}} " in
{}  esac
if [[ $offered[1] == -* && $PREFIX != -* ]]; then _files; else compadd -a offered; fi
)sh",
                     cases(commands, "offered="));
}

std::string fishCompletion(const std::vector<CommandHelp>& commands) {
  std::string text;
  for (const CommandHelp& command : commands) {
    const Strings path = splitWords(command.path);
    Strings tests = {"true"};
    for (std::size_t i = 1; i < path.size(); ++i)
      tests.push_back("__fish_seen_subcommand_from " + path[i]);
    if (!command.children.empty()) {
      tests.push_back("not __fish_seen_subcommand_from " + join(command.children, " "));
      text += fmt::format("complete -c nightjar -f -n '{}' -a '{}'\n", join(tests, "; and "),
                          join(command.children, " "));
    }
    for (const OptionHelp& option : command.options)
      if (!option.names.empty())
        text += fmt::format("complete -c nightjar -n '{}' -l {}{} -d '{}'\n", join(tests, "; and "),
                            option.names.back().substr(2), option.value.empty() ? "" : " -r",
                            replaceAll(replaceAll(option.text, "\\", "\\\\"), "'", "\\'"));
  }
  return text;
}

int manual(const Options& options) {
  const auto write = format == "man"    ? manPage
                     : format == "bash" ? bashCompletion
                     : format == "zsh"  ? zshCompletion
                                        : fishCompletion;
  const std::string text = write(describeCommands());
  print(options.json ? objectJson({{"text", text}}) : text);
  return exitDone;
}

void declare(const Command& root) {
  root.add("manual", "Print the man page, or a shell's completions", manual,
           "nightjar manual man | man -l -\nsource <(nightjar manual bash)")
      .option("FORMAT", format, "TEXT", "man, bash, zsh or fish")
      .oneOf({"man", "bash", "zsh", "fish"})
      .required();
}

const Declaration declaration(230, declare);

} // namespace
} // namespace nightjar::cli
