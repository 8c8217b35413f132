#include "harness/toolchain/submodules.h"

#include "harness/config/config.h"
#include "harness/toolchain/git.h"

#include <algorithm>

namespace nightjar {
namespace {

using Settings = std::map<std::string, std::string>;

std::string setting(const Settings& settings, const std::string& key) {
  const auto found = settings.find(key);
  return found == settings.end() ? "" : found->second;
}

/// None if the file or blob that `source` names is missing or malformed.
Settings readSettings(const Path& repository, const Strings& source) {
  Strings arguments = {"config", "--list", "--null"};
  append(arguments, source);
  Settings settings;
  for (const std::string& entry : split(runGit(gitCommand(repository, arguments)).output, '\0'))
    if (const std::size_t end = entry.find('\n'); end != std::string::npos)
      settings[entry.substr(0, end)] = entry.substr(end + 1);
  return settings;
}

Settings declaredAt(const Repository& parent, const std::string& commit) {
  return readSettings(parent.folder(), {"--blob", commit + ":.gitmodules"});
}

/// "submodule.NAME." of the submodule at `path`; empty if none is declared there.
std::string sectionOf(const Settings& declared, const std::string& path) {
  constexpr std::string_view key = "path";
  for (const auto& [name, value] : declared)
    if (name.starts_with("submodule.") && name.ends_with(".path") &&
        (value == path || value == path + "/"))
      return name.substr(0, name.size() - key.size());
  return "";
}

bool isOnThisMachine(const std::string& url) {
  return !isUrl(url) || url.starts_with("file://");
}

Path gitFolderOf(const Path& repository) {
  return fs::exists(repository / ".git")
             ? Path(
                   trim(runGit(gitCommand(repository, {"rev-parse", "--absolute-git-dir"})).output))
             : repository;
}

Strings placesOf(const Repository& parent, const std::string& path, const std::string& section,
                 const std::string& url) {
  const std::string& origin = parent.origin();
  Strings places;
  const auto add = [&](const std::string& place) {
    // A repository on this machine may name submodules beside it; one from elsewhere may not.
    if (!place.empty() && !contains(places, place) &&
        (isOnThisMachine(origin) || !isOnThisMachine(place)))
      places.push_back(place);
  };
  Strings bases = {origin};
  if (!isUrl(origin)) {
    const std::string name = section.substr(section.find('.') + 1);
    const Path kept = gitFolderOf(origin) / "modules" / name.substr(0, name.size() - 1);
    const Path checkedOut = Path(origin) / path;
    if (isFile(kept / "HEAD") || parent.sibling(kept).wasFetched())
      add(kept);
    if (fs::exists(checkedOut / ".git") || parent.sibling(checkedOut).wasFetched())
      add(checkedOut);
  }
  if (isFolder(origin)) {
    // To git, a relative URL is relative to where the repository was itself cloned from.
    const Settings own = readSettings(origin, {"--local"});
    add(setting(own, section + "url"));
    if (const std::string upstream = setting(own, "remote.origin.url"); !upstream.empty())
      bases.push_back(resolveSubmoduleUrl(origin, upstream));
  }
  Strings urls = {url};
  for (const std::string& tip :
       splitWords(git(parent.folder(), {"for-each-ref", "--count=3", "--sort=-committerdate",
                                        "--format=%(objectname)", "refs/heads"})))
    urls.push_back(setting(declaredAt(parent, tip), section + "url"));
  for (const std::string& written : urls)
    for (const std::string& base : bases)
      add(resolveSubmoduleUrl(base, written));
  return places;
}

/// The repository that has `commit`.
Repository obtain(const Repository& parent, const std::string& path, const std::string& commit,
                  const Strings& places) {
  for (const std::string& place : places)
    if (Repository known = parent.sibling(place); known.wasFetched() && known.has(commit))
      return known;
  Strings causes;
  bool answered = false;
  bool silent = false;
  bool vanished = false;
  for (const std::string& place : places) {
    Repository source = parent.sibling(place);
    const bool answeredBefore = source.wasFetched();
    try {
      if (source.fetchCommit(commit))
        return source;
      // A copy on this machine may just be behind.
      answered = answered || !isOnThisMachine(place);
      causes.push_back(withoutCredentials(place) + " does not have it");
    } catch (const std::runtime_error& error) {
      silent = silent || !isOnThisMachine(place);
      vanished = vanished || answeredBefore;
      causes.emplace_back(error.what());
    }
  }
  if (places.empty())
    causes.emplace_back("it has no URL that a repository from elsewhere may name");
  const std::string message = fmt::format("the commit {} of the submodule {} cannot be had:\n{}",
                                          shortId(commit), path, indent(join(causes, "\n"), "  "));
  requireFreeSpace(parent.folder());
  if ((silent || vanished) && !answered)
    throw Fault("{}", message);
  throw BrokenCommit("{}", message);
}

} // namespace

std::map<std::string, std::string> gitlinks(const Path& repository, const std::string& commit,
                                            const Strings& paths) {
  Strings arguments = {"--literal-pathspecs", "ls-tree", "-z", "-r", "-d", commit, "--"};
  append(arguments, paths);
  std::map<std::string, std::string> links;
  for (const std::string& entry : split(runGit(gitCommand(repository, arguments)).output, '\0'))
    if (const std::size_t tab = entry.find('\t'); entry.starts_with("160000 "))
      links[entry.substr(tab + 1)] = splitWords(entry.substr(0, tab)).at(2);
  return links;
}

void removeOldSubmodules(const std::string& commit, const Path& workTree) {
  if (!isFile(workTree / ".gitmodules"))
    return;
  const std::map<std::string, std::string> kept = gitlinks(workTree, commit);
  for (const auto& [path, old] : gitlinks(workTree, "HEAD"))
    if (!kept.contains(path))
      removeTree(workTree / path);
}

void checkOutSubmodules(const Repository& parent, const std::string& commit, const Path& workTree,
                        bool clean) {
  if (!isFile(workTree / ".gitmodules"))
    return;
  const Settings declared = declaredAt(parent, commit);
  for (const auto& [path, wanted] : gitlinks(parent.folder(), commit)) {
    const std::string section = sectionOf(declared, path);
    if (section.empty() || setting(declared, section + "update") == "none") {
      removeTree(workTree / path);
      fs::create_directory(workTree / path);
      continue;
    }
    obtain(parent, path, wanted,
           placesOf(parent, path, section, setting(declared, section + "url")))
        .checkout(wanted, workTree / path, clean);
  }
}

std::string resolveSubmoduleUrl(std::string base, std::string url) {
  if (!url.starts_with("./") && !url.starts_with("../"))
    return url;
  if (!isUrl(base))
    return absolutePath(url, base);
  if (!base.ends_with('/'))
    base += '/';
  for (; url.starts_with("./") || url.starts_with("../"); url.erase(0, url.find('/') + 1))
    if (url.starts_with("../") && base.ends_with('/'))
      base.erase(base.find_last_of("/:", base.size() - 2) + 1);
  return base + url;
}

} // namespace nightjar
