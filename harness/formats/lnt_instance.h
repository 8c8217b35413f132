// Copies an LNT instance through its REST API: every suite, machine and run.
//
// That can take hours, so replies are first kept in the state folder, where a second attempt finds
// them, and only then stored, in one transaction. A later copy fetches only the runs that are new.
#pragma once

#include "harness/formats/import.h"
#include "harness/formats/lnt_client.h"
#include "harness/input/document.h"
#include "harness/support/files.h"

namespace nightjar {

bool isWebAddress(std::string_view source);

class LntInstanceCopy {
public:
  /// Downloads. The options' suite and machine choose among those of the instance.
  LntInstanceCopy(const std::string& url, Connection& database, const ImportOptions& options);

  std::string address() const { return client_.address("/"); }
  /// Runs that were not downloaded, since the database has them.
  std::size_t alreadyThere() const { return alreadyThere_; }
  /// Gives each suite's schema, and then each run by itself.
  void read(const std::function<void(ResultsFile)>& take) const;
  void forgetDownloads() const { removeTree(folder_); }

private:
  struct Download {
    std::size_t suite = 0;
    std::string address;
    Path file;
    /// Among the machines of one name; 0 if there are no others.
    int namesake = 0;
  };

  Strings findSuites();
  /// Passes over a suite that the instance lacks.
  void downloadSuite(const std::string& suite);
  void downloadMachine(const std::string& base, Value machine, int namesake);

  LntClient client_;
  Connection& database_;
  const ImportOptions& options_;
  Path folder_;
  std::vector<SuiteSchema> suites_;
  std::vector<Download> downloads_;
  std::size_t machines_ = 0;
  std::size_t alreadyThere_ = 0;
};

} // namespace nightjar
