#include "harness/suite/download.h"

#include "harness/suite/debian.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/places.h"
#include "harness/support/process.h"
#include "harness/support/tools.h"

namespace nightjar {
namespace {

void makeEmptyFolder(const Path& folder) {
  removeTree(folder);
  fs::create_directories(folder);
}

Path fetchArchive(const Download& download, const Path& stateFolder) {
  Path archive = stateFolder / "downloads" / download.sha256 / download.file;
  if (isFile(archive) && sha256Of(archive) == download.sha256)
    return archive;
  log::note("downloading {}", download.file);
  const Path partial = stateFolder / "downloads/partial";
  makeEmptyFolder(partial);
  if (download.url.empty())
    fetchDebianSource(download.debianPackage, download.file, partial, stateFolder / "apt");
  else
    runChecked({.words = {"curl", "--fail", "--silent", "--show-error", "--location",
                          "--connect-timeout", "30", "--speed-time", "60", "--output",
                          partial / download.file, "--url", download.url}},
               "download " + download.file);
  if (const std::string actual = sha256Of(partial / download.file); actual != download.sha256)
    throw Fault("{} has the SHA-256 {}, not the pinned {}", download.file, actual, download.sha256);
  fs::create_directories(archive.parent_path());
  fs::rename(partial / download.file, archive);
  removeTree(partial);
  return archive;
}

Strings extractionWords(const Path& archive) {
  if (archive.extension() == ".zip")
    return {"unzip", "-q", archive};
  if (archive.extension() == ".xz")
    requireTool("xz");
  if (archive.extension() == ".bz2")
    requireTool("bzip2");
  return {"tar", "--extract", "--no-same-owner", "--file", archive};
}

} // namespace

std::string Download::key() const {
  return hashOf(sha256, prepare);
}

Path unpack(const Download& download, const Path& stateFolder) {
  Path folder = stateFolder / "sources" / download.key();
  if (isFolder(folder)) {
    markUsed(folder);
    return folder;
  }
  for (const std::string& tool : download.needs)
    requireTool(tool);

  const Path partial = stateFolder / "sources/partial";
  makeEmptyFolder(partial);
  if (download.file.empty()) {
    log::progress("generating " + download.name);
  } else {
    const Path archive = fetchArchive(download, stateFolder);
    log::progress("unpacking " + download.file);
    runChecked({.words = extractionWords(archive), .folder = partial}, "unpack " + download.file);
  }
  const std::vector<Path> top = listFolder(partial);
  const Path root = top.size() == 1 && isFolder(top[0]) ? top[0] : partial;
  if (!download.prepare.empty()) {
    // Some configure scripts refuse a path with spaces, so they get a plain one.
    const Path plain = shellQuote(root.string()) == root ? root : plainAlias(root);
    Command prepare{.words = shell(download.prepare), .folder = root, .limits = {.seconds = 3600}};
    prepare.environment["LC_ALL"] = "C";
    prepare.environment["PWD"] = plain;
    runChecked(prepare, "prepare " + download.name);
  }
  fs::rename(root, folder);
  markUsed(folder);
  removeTree(partial);
  return folder;
}

} // namespace nightjar
