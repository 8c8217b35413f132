// A watched compiler: a git history that we build, or a list of installed releases. Code above this
// class sees revisions in a line, and asks hasHistory() only where it needs git itself.
#pragma once

#include "harness/config/config.h"
#include "harness/toolchain/builder.h"

#include <memory>

namespace nightjar {

class Compiler {
public:
  /// Without `hosts`, it is built on this machine.
  Compiler(CompilerConfig config, const Path& stateFolder, std::uint64_t cacheBytes,
           BuildHosts* hosts = nullptr);

  const CompilerConfig& config() const { return config_; }
  const std::string& name() const { return config_.name; }
  bool hasHistory() const { return config_.releases.empty(); }
  /// Our clone, up to date. Only with a history.
  Repository& repository();

  /// The newest revision that can be had; the same one for as long as this object lives.
  const std::string& tip();
  /// The id of what a user called `name`.
  std::optional<std::string> resolve(const std::string& name);
  bool has(const std::string& revision);
  Revision describe(const std::string& revision);
  /// The revisions to search between two: the first is good, and only the others can be to blame.
  Strings line(const std::string& good, const std::string& bad);

  Build build(const std::string& revision, Freshness freshness = Freshness::Any);
  /// How many revisions could be built at once right now, and doing so ahead of build().
  unsigned vacancies() { return builder_ ? builder_->vacancies() : 1; }
  void buildTogether(const Strings& revisions) { builder_->buildTogether(revisions); }
  /// Whether build() would run no recipe, because the revision is cached or known to fail.
  bool isBuilt(const std::string& revision);
  /// Has the next build() try again. Runner::forgetFailure() clears the store too.
  void forgetFailure(const std::string& revision);
  int builds() const { return builder_ ? builder_->builds() : 0; }
  /// Changes when the same revision would give another compiler: a new recipe, an upgraded release.
  std::string provenance(const std::string& revision);

private:
  std::string newestPrebuilt(const std::string& commit);
  std::size_t position(const std::string& release) const;

  CompilerConfig config_;
  std::unique_ptr<Repository> repository_;
  std::unique_ptr<Builder> builder_;
  std::string tip_;
};

} // namespace nightjar
