// What the server parses for anyone who can reach it: reports and schemas.
#include "harness/formats/lnt_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/fuzz/require.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace nightjar;
  const std::string_view bytes(data, size);
  try {
    const Submission run = readLntReport(bytes, "input", "", findStockSchema);
    require(run.schema == findStockSchema(run.schema.name), "no report changes a schema");
  } catch (const InputError& error) {
    requireGoodRefusal(error);
  }
  std::optional<SuiteSchema> schema;
  try {
    schema = readLntSchema(bytes, "input");
  } catch (const InputError& error) {
    requireGoodRefusal(error);
  }
  if (schema)
    require(readLntSchema(writeLntSchema(*schema), "written") == schema, "a schema's round trip");
  return 0;
}
