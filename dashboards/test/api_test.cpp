#include "dashboards/server/routes.h"
#include "harness/input/document.h"
#include "harness/support/files.h"

#include <gmock/gmock.h>

namespace nightjar::server {
namespace {

// cli/test/api_test.sh holds the replies against the description.
TEST(Api, HasExactlyTheRoutesOfItsDescription) {
  Routes routes;
  addApiRoutes(routes);
  Strings served;
  for (const Route& route : routes)
    served.push_back(route.method + " " + route.pattern);

  const Document description = parseYaml(readFile(NIGHTJAR_OPENAPI), "openapi.yaml");
  Strings described;
  for (const auto& [path, operations] : description.root().get("paths", "it").members("paths"))
    for (const auto& [method, operation] : operations.members("a path"))
      described.push_back((method == "get" ? "GET /api/v1" : "POST /api/v1") +
                          replaceAll(replaceAll(std::string(path), "{", ":"), "}", ""));
  EXPECT_THAT(served, testing::UnorderedElementsAreArray(described));
}

TEST(Csv, FlattensObjectsAndDefusesFormulas) {
  EXPECT_EQ(csvOf(R"({"a": [{"name": "=x", "in": {"n": -1, "list": ["p", "q"]}}],
                      "b": [{"name": "say \"hi\",\nyou", "more": null}]})",
                  {{"a", "b"}}),
            "table,name,in.n,in.list,more\n"
            "a,'=x,-1,p q,\n"
            "b,\"say \"\"hi\"\",\nyou\",,,\n");
}

TEST(Csv, UnrollsColumns) {
  EXPECT_EQ(csvOf(R"({"runs": [{"id": "1"}, {"id": "2"}],
                      "rows": [{"test": "t", "value": [0.5, null], "marks": [{"x": 1}]}]})",
                  {{"rows"}, true, "runs"}),
            "test,runs.id,value\nt,1,0.5\nt,2,\n");
}

} // namespace
} // namespace nightjar::server
