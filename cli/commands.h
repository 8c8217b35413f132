// The subcommands. main.cpp parses, and each of these calls the library and prints.
#pragma once

#include "bisect/night/night.h"
#include "bisect/probes/one_shot.h"

namespace nightjar::cli {

constexpr int exitDone = 0;
constexpr int exitRegression = 1;
constexpr int exitBadInput = 2;
constexpr int exitFault = 3;

struct Options {
  std::string config = "nightjar.toml";
  bool json = false;
  bool quiet = false;
  Selection selection;

  NightOptions night;
  std::string revision;
  bool functions = false;
  std::string earlier;
  std::string later;
  bool all = false;
  std::int64_t id = 0;
  OneShot oneShot;
  std::string file;
  bool force = false;
};

int nightly(const Options& options);
int run(const Options& options);
int compare(const Options& options);
int regressions(const Options& options);
int bisect(const Options& options);
int revert(const Options& options);
int doctor(const Options& options);
int init(const Options& options);

int dbStart(const Options& options);
int dbStop(const Options& options);
int dbStatus(const Options& options);
int dbUrl(const Options& options);
int dbMigrate(const Options& options);
int dbDump(const Options& options);
int dbRestore(const Options& options);

/// Writes a command's result to stdout. Not being able to is a Fault.
void print(const std::string& text);
bool colour();
/// Errors outrank findings, since findings are incomplete without what failed.
int exitStatus(const Report& report, bool foundRegression);

} // namespace nightjar::cli
