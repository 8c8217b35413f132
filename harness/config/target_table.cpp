#include "harness/config/target_table.h"

#include "harness/config/paths.h"
#include "harness/config/pattern.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

Strings readRunCommand(const TomlTable& table, const Path& folder) {
  Strings words;
  if (table.isText("run")) {
    const std::string script = table.text("run");
    const std::optional<Strings> plain = shellSplit(script);
    if (!plain || contains(plain->front(), "=")) {
      const bool placed = contains(script, "$@") || contains(script, "$1");
      return {"/bin/sh", "-c", placed ? script : trim(script) + " \"$@\"", "sh"};
    }
    words = *plain;
  } else {
    words = table.texts("run");
  }
  for (std::string& word : words)
    if (&word == words.data() || word.starts_with("./") || word.starts_with("../"))
      word = resolveProgram(word, folder);
  return words;
}

/// The built-in target that this one starts from, or an empty one.
Target readModel(const TomlTable& table) {
  if (!table.has("like"))
    return {};
  const std::string like = table.text("like");
  Strings names;
  for (const Target& target : builtInTargets()) {
    if (target.name == like)
      return target;
    names.push_back(target.name);
  }
  table.fail("like", fmt::format("\"{}\" is no built-in target{}", like,
                                 suggestion(like, names, "targets")));
}

Strings readSshCommand(const TomlTable& table, const Path& folder) {
  // ssh keeps the first value of each option, so no config file can switch these off.
  Strings words = {"ssh", "-T", "-oBatchMode=yes", "-oStrictHostKeyChecking=yes",
                   "-oNoHostAuthenticationForLocalhost=no"};
  if (table.has("port"))
    words.push_back(fmt::format("-p{}", table.integer("port", 0, 1, 65535)));
  const auto addFile = [&](const char* key, const char* option) {
    if (!table.has(key))
      return;
    const std::string file = resolvePath(table.text(key), folder);
    if (!isFile(file))
      table.fail(key, fmt::format("{} does not exist", file));
    words.push_back(fmt::format("-o{}=\"{}\"", option, replaceAll(file, "%", "%%")));
  };
  addFile("identity", "IdentityFile");
  addFile("known_hosts", "UserKnownHostsFile");
  for (const std::string& option : table.texts("ssh_options")) {
    if (option.starts_with('-') || !contains(option, "="))
      table.fail("ssh_options", fmt::format(R"(write them as in ssh's config, such as )"
                                            R"("ProxyJump=gate"; "{}" is not)",
                                            option));
    words.push_back("-o" + option);
  }
  append(words, {"-oConnectTimeout=30", "-oServerAliveInterval=15", "-oServerAliveCountMax=4"});
  return words;
}

/// Runs the program in its folder on the board with nothing of Nightjar's, for reproducers.
Strings standaloneCommand(const Board& board) {
  const std::string ssh = shellJoin(board.ssh) + " -- " + shellQuote(board.host);
  return {"/bin/sh", "-c",
          fmt::format(R"sh(shift; words=
for word; do words="$words '$(printf %s "$word" | sed "s/'/'\\\\''/g")'"; done
room=$(tar -cf - . | {0} 'cd "$(mktemp -d)" && tar -xf - && pwd') || exit
{0} "cd $room && "{1}" ./program $words; status=\$?; rm -rf $room; exit \$status")sh",
                      ssh, shellQuote(shellJoin(board.launcher))),
          "sh"};
}

void readBoard(const TomlTable& table, const Path& folder, Target& target) {
  Board board{.host = table.text("ssh"), .ssh = readSshCommand(table, folder)};
  if (board.host.starts_with('-') || splitWords(board.host).size() != 1)
    table.fail("ssh", R"("ssh" is a destination such as "pi@board"; options go in "ssh_options")");
  if (table.has("folder")) {
    const std::string written = table.text("folder") + "/";
    board.folder = Path(written.starts_with("~/") ? written.substr(2) : written) / "nightjar";
  }
  board.cacheBytes = table.bytes("max_size", board.cacheBytes);
  const std::optional<Strings> launcher =
      table.isText("run") ? shellSplit(table.text("run")) : table.texts("run");
  if (!launcher)
    table.fail("run", R"(on a board, "run" is plain words, such as "taskset -c 3")");
  board.launcher = *launcher;
  if (table.has("count") && !table.has("like"))
    table.fail("count", R"(counting needs "like", which names the emulator)");
  if (table.has("like") && table.boolean("count", true))
    board.emulator = target.counter();
  target.run = standaloneCommand(board);
  target.emulated = false;
  target.board = std::move(board);
}

void readPattern(const TomlTable& table, Target& target) {
  target.pattern = table.text("pattern", "");
  if (target.pattern.empty()) {
    if (table.has("metric"))
      table.fail("metric", R"("metric" names what "pattern" reads, but there is no "pattern")");
    return;
  }
  if (const std::string problem = checkPattern(target.pattern); !problem.empty())
    table.fail("pattern", problem);
  target.metric = table.text("metric", "run.cycles");
  if (contains({"status", "run.time", "run.memory", "size.text"}, target.metric) ||
      target.metric.starts_with("compile.") ||
      (target.metric == "run.instructions" && !target.counter().empty()))
    table.fail("metric", fmt::format("Nightjar measures \"{}\" itself; choose another name, such "
                                     "as \"run.cycles\"",
                                     target.metric));
}

} // namespace

Target readTarget(const std::string& name, const TomlTable& table, const Path& folder) {
  const Strings boardKeys = {"port",   "identity", "known_hosts", "ssh_options",
                             "folder", "max_size", "count"};
  Strings keys = {"like", "flags", "link_flags", "run", "emulated", "pattern", "metric", "ssh"};
  append(keys, boardKeys);
  table.allowOnly(keys);
  if (std::ranges::count(builtInTargets(), name, &Target::name) != 0)
    table.fail("", fmt::format("\"{}\" is a built-in target; choose another name", name));
  Target target = readModel(table);
  target.name = name;
  append(target.flags, table.flags("flags"));
  append(target.linkFlags, table.flags("link_flags"));
  if (table.has("ssh")) {
    readBoard(table, folder, target);
  } else {
    for (const std::string& key : boardKeys)
      if (table.has(key))
        table.fail(key, fmt::format(R"("{}" is for a board, but there is no "ssh")", key));
    if (table.has("run"))
      target.run = readRunCommand(table, folder);
    target.emulated = !target.run.empty();
  }
  target.emulated = table.boolean("emulated", target.emulated);
  readPattern(table, target);
  return target;
}

} // namespace nightjar
