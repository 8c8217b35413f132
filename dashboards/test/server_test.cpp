#include "dashboards/server/access.h"
#include "dashboards/server/run_comparison.h"

#include <gmock/gmock.h>

#include <cmath>

namespace nightjar::server {
namespace {

using testing::ElementsAre;

Access listeningOn(const char* address, const Strings& urls = {}) {
  std::vector<Url> parsed;
  for (const std::string& url : urls)
    parsed.push_back(Url::parse(url).value());
  return {Address::parse(address).value(), parsed, {"Box"}};
}

bool admits(const Access& access, const char* host, const char* origin = nullptr) {
  Request request{.headers = {{"host", host}}};
  if (origin != nullptr)
    request.headers["origin"] = origin;
  try {
    access.checkHeaders(request);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

TEST(Access, LoopbackAnswersOnlyToLoopback) {
  const Access access = listeningOn("127.0.0.1:80");
  for (const char* host : {"localhost", "LOCALHOST:9", "127.0.0.1:80", "127.1.2.3", "[::1]:80"})
    EXPECT_TRUE(admits(access, host)) << host;
  for (const char* host : {"", "box", "192.0.2.1", "localhost.example.org", "127.0.0.1.example.org",
                           "localhost@example.org", "localhost, example.org", "[localhost]", "::1"})
    EXPECT_FALSE(admits(access, host)) << host;
}

TEST(Access, ElsewhereItAnswersToAddressesAndItsOwnNames) {
  const Access access = listeningOn("0.0.0.0:80", {"https://perf.example.org/lnt/"});
  for (const char* host : {"192.0.2.1:80", "[2001:db8::1]", "box:80", "perf.example.org"})
    EXPECT_TRUE(admits(access, host)) << host;
  EXPECT_FALSE(admits(access, "example.org"));
  EXPECT_EQ(access.baseUrl({.headers = {{"host", "box:80"}}}), "http://box:80");
  EXPECT_EQ(access.baseUrl({.headers = {{"host", "perf.example.org"}}}),
            "https://perf.example.org/lnt");
}

TEST(Access, TheOriginMustBeTheServerItself) {
  const Access access = listeningOn("127.0.0.1:81", {"https://perf.example.org"});
  for (const char* origin : {"http://localhost:81", "https://perf.example.org"})
    EXPECT_TRUE(admits(access, "localhost:81", origin)) << origin;
  for (const char* origin : {"null", "", "http://localhost:82", "http://localhost",
                             "http://example.org:81", "http://perf.example.org"})
    EXPECT_FALSE(admits(access, "localhost:81", origin)) << origin;
}

TEST(Access, WritesNeedATokenWhereOthersCanReachIt) {
  for (const char* address : {"127.0.0.1:0", "localhost:0", "[::1]:0"})
    EXPECT_FALSE(listeningOn(address).writesNeedToken()) << address;
  for (const char* address : {"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "box:0", "0:0"})
    EXPECT_TRUE(listeningOn(address).writesNeedToken()) << address;
  EXPECT_TRUE(listeningOn("127.0.0.1:0", {"https://perf.example.org"}).writesNeedToken());
}

TEST(Request, DecodesPathAndFields) {
  Request request;
  request.setTarget("//a%2Fb/c++/%?x=1+2&x=%7b%3D&y=%4&z&w=a=b");
  EXPECT_THAT(request.path, ElementsAre("a/b", "c++", "%"));
  EXPECT_THAT(request.allFields("x"), ElementsAre("1 2", "{="));
  EXPECT_EQ(request.field("y"), "%4");
  EXPECT_EQ(request.field("z", "none"), "none");
  EXPECT_EQ(request.field("w"), "a=b");
}

TEST(RunComparison, PairsByNameAndKeepsWhatOneSideLacks) {
  const MetricSchema time{.name = "time"};
  const MetricSchema status{.name = "status", .type = MetricType::Status};
  const SeriesSet before{.metrics = {time, status},
                         .series = {{.test = "gone", .values = {1}},
                                    {.test = "both", .values = {9, NAN, 1, 2}},
                                    {.test = "both", .metric = 1, .values = {0}},
                                    {.test = "moved", .method = "old", .values = {1}}}};
  const SeriesSet after{.metrics = {status, time},
                        .series = {{.test = "both", .values = {0, 1}},
                                   {.test = "both", .metric = 1, .values = {2, 4}},
                                   {.test = "moved", .metric = 1, .method = "new", .values = {5}}}};
  Strings rows;
  for (const ComparedSeries& row : compareRuns(before, after))
    rows.push_back(fmt::format("{} {} {} {} {}", row.test, row.metric->name, row.before.value,
                               row.after.value, row.change()));
  EXPECT_THAT(rows, ElementsAre("both status 0 1 nan", "both time 2 3 0.5", "moved time 0 5 nan",
                                "gone time 1 0 nan", "moved time 1 0 nan"));
}

} // namespace
} // namespace nightjar::server
