// The readers, without a database. Most inputs are the fuzzers' seeds, as they are or changed.
#include "harness/formats/json_text.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/results_file.h"
#include "harness/formats/timestamp.h"
#include "harness/input/series_csv.h"
#include "harness/input/text_file.h"
#include "harness/support/log.h"

#include <gmock/gmock.h>

namespace nightjar {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string seed(const char* name) {
  return readFile(Path(NIGHTJAR_FUZZ_SEEDS) / name);
}

Submission firstRun(std::string_view bytes, const ReadOptions& options = {}) {
  log::setQuiet(true);
  return readResults(bytes, "f", options).runs.at(0);
}

/// A line for each test, or the refusal.
std::string samplesIn(std::string_view bytes, char decimalMark = 0) {
  try {
    const Submission run =
        firstRun(bytes, {.machine = "m", .revision = "1", .decimalMark = decimalMark});
    Strings lines;
    for (const TestSamples& test : samplesByTest(run)) {
      lines.push_back(test.name + ' ');
      appendSamples(lines.back(), run, test.cells);
    }
    return replaceAll(join(lines, "\n"), "\"", "");
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string refusalOf(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string seriesIn(std::string_view bytes) {
  Strings points;
  const std::string refusal = refusalOf([&] {
    for (const SeriesRow& row : readSeriesCsv(bytes, "f"))
      points.push_back(row.revision + '=' + (row.value ? exactNumber(*row.value) : "gap"));
  });
  return refusal == "accepted" ? join(points, " ") : refusal;
}

TEST(LntReport, Version2KeepsGapsAndContinuesRepeatedTests) {
  EXPECT_EQ(samplesIn(seed("report2.json")),
            "lua execution_time:[1.25,null,1.5],execution_status:[0],hash:[c0ffee],"
            "code_size:[null,null,null,4096]\n"
            "zlib compile_time:[1234.5],score:[NaN]");
  const Submission run = firstRun(seed("report2.json"));
  EXPECT_EQ(keysAsJson(run.machineKeys), R"({"cores":4,"os":"linux"})");
  EXPECT_EQ(keysAsJson(run.runKeys), R"({"tags":[true,{"a":1.5}]})");
  EXPECT_EQ(formatTimestamp(*run.end), "2025-01-31T22:59:00.500000");
  EXPECT_EQ(run.profiles.size(), 1);
}

TEST(LntReport, Version1RenamesSuffixesAndKeys) {
  EXPECT_EQ(samplesIn(seed("report1.json")), "lua.c user_time:[1.25,1.5],user_status:[1]");
  const Submission run = firstRun(seed("report1.json"));
  EXPECT_EQ(run.schema.name, "compile");
  EXPECT_EQ(keysAsJson(run.machineKeys), R"({"hardware":"arm","hostname":"b.example.org"})");
}

TEST(LntReport, Version0ReadsTheSameFromBothKindsOfPlist) {
  const Submission run = firstRun(seed("report0.plist"));
  EXPECT_EQ(run.order, "318.0.58");
  EXPECT_EQ(run.machine, "bühler");
  EXPECT_EQ(samplesIn(seed("report0.plist")), "lua execution_time:[1.25,-3,70000]");
  EXPECT_EQ(writeLntReport(firstRun(seed("report0.bplist"))), writeLntReport(run));
}

TEST(LntReport, RefusalsNameLineAndCause) {
  const auto with = [](const char* from, const char* to) {
    return samplesIn(replaceAll(seed("report2.json"), from, to));
  };
  EXPECT_EQ(with("compile_time", "compile"),
            R"(f:7: the metric "compile" is unknown in the suite "nts"; did you mean )"
            R"("compile_time"?)");
  EXPECT_THAT(with("1234.5", "\"fast\""), StartsWith("f:7: compile_time must be a number"));
  EXPECT_THAT(with("1234.5", "1234,5"), StartsWith("f:7: not valid JSON"));
  EXPECT_THAT(with("\"score\"", "\"compile_time\""), StartsWith("f:7: \"zlib\" has two values"));
  EXPECT_THAT(with("_status\": 0", "_status\": 0.5"), StartsWith("f:6: execution_status must be"));
  EXPECT_THAT(with("AgAAAAAAAAA=", "Xz6/"), StartsWith("f:7: the profile of \"zlib\""));
  EXPECT_THAT(with("zlib", "z\\u0000"), StartsWith("f:7: a test's name holds a NUL"));
  EXPECT_THAT(with("zlib", std::string(257, 'z').c_str()), HasSubstr("limit of 256 characters"));
  EXPECT_THAT(with("01-31", "02-31"), StartsWith("f:4: start_time must be a time"));
  EXPECT_THAT(samplesIn(seed("report2.json").substr(0, 300)), HasSubstr("cut short"));
}

TEST(LntReport, TheServerTakesNothingElse) {
  const auto submit = [](const std::string& bytes, const char* suite) {
    return refusalOf([&] { readLntReport(bytes, "f", suite, findStockSchema); });
  };
  EXPECT_EQ(submit(seed("report1.json"), ""), "accepted");
  EXPECT_EQ(submit(seed("report0.plist"), "nts"), "accepted");
  EXPECT_THAT(submit(seed("report0.bplist"), "nts"), HasSubstr("binary"));
  EXPECT_THAT(submit(seed("lit.json"), "nts"), HasSubstr("has no \"run\""));
  EXPECT_THAT(submit(seed("export-report.json"), ""), HasSubstr("no suite \"sizes\""));
  EXPECT_THAT(submit(seed("export-report.json"), "nts"), HasSubstr("was sent to"));
  EXPECT_THAT(submit(replaceAll(seed("report2.json"), "\"2\"", "2"), ""), HasSubstr("the text"));
}

TEST(LntSchema, ReadsBackWhatItWrites) {
  const SuiteSchema schema = readLntSchema(seed("schema.yaml"), "f");
  EXPECT_TRUE(schema.metrics.at(0).biggerIsBetter);
  EXPECT_EQ(schema.orderFields, Strings{"commit_count"});
  EXPECT_EQ(readLntSchema(writeLntSchema(schema), "f"), schema);
  EXPECT_THAT(samplesIn(replaceAll(seed("schema.yaml"), "order: true", "order: no")),
              StartsWith("f:11: one of the run_fields"));
}

TEST(Tools, LntText) {
  EXPECT_EQ(samplesIn(seed("text.lnt")),
            "lua execution_time:[1.25,1.5],hash:[c0ffee]\nzlib code_size:[4096]");
  EXPECT_THAT(samplesIn("\na.exec 1\n"), StartsWith("f:2: the metric \"exec\" is unknown"));
  EXPECT_THAT(samplesIn("a.score 1\r\na.score 1 2\r\n"), StartsWith("f:2: a line must be"));
}

TEST(Tools, Lit) {
  EXPECT_EQ(samplesIn(seed("lit.json")),
            "Micro/sort compile_time:[1.25],hash:[c0ffee],code_size:[4096]\n"
            "Micro/sort-link compile_time:[0.5]\n"
            "Micro/sort.test:BM_sort<std::less>/8 execution_time:[52.5]\n"
            "slow execution_status:[1]\n"
            "unbuilt compile_status:[1]");
  EXPECT_EQ(samplesIn(R"({"tests": [{"name": "s :: a.ll", "code": "PASS", "elapsed": 2.5}]})"),
            "a.ll execution_time:[2.5]");
}

TEST(Tools, GoogleBenchmark) {
  EXPECT_EQ(samplesIn(seed("benchmark.json")),
            "broken status:[1]\n"
            "hash cpu_time:[0.008],real_time:[0.008]\n"
            "sort/8 cpu_time:[2e-06,3e-06],real_time:[2.5e-06,3.5e-06],"
            "items_per_second:[4000000,Infinity]");
  const Submission run = firstRun(seed("benchmark.json"), {.revision = "1"});
  EXPECT_EQ(run.machine, "builder");
  EXPECT_TRUE(run.schema.metrics.back().biggerIsBetter);
}

TEST(Tables, AsPeopleSaveThem) {
  for (const std::string& text : Strings{
           "revision,value\n1,0.5\n2,1234.25\n",
           "\xEF\xBB\xBFRevision,VALUE \r\n1,0.5\r\n\r\n,\r\n2,1234.25",
           "revision,value\r1,0.5\r2,1234.25\r",
           "Times, \"new\nRevision,77\n\nrevision;value\n1;0,5\n2;1.234,25\n",
           "sep=;\nrevision;value;\n1;0,5;\n2;1\u00A0234,25;\n",
           "value\tnote\trevision\n5E-1\t\"a\nb\"\t1\n1234.25\t\t2\n",
           "\"revision\", \"value\"\n\"1\", \"0.5\"\nrevision,value\n2, \"1,234.25\"\n",
           "commit,seconds\n1,\"0,5\"\n2,\"1234,25\"\n",
       })
    EXPECT_EQ(seriesIn(text), "1=0.5 2=1234.25") << text;
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view("revision\tvalue\r\n1\t2\r\n"))
    utf16 += {c, '\0'};
  EXPECT_EQ(seriesIn(utf16), "1=2");
  EXPECT_EQ(seriesIn("revision,value\n1,\n2,NaN\n3,n/a\n"), "1=gap 2=gap 3=gap");
  EXPECT_EQ(seriesIn("revision;value\n1;1,234\n"), "1=1.234");
  EXPECT_EQ(decodeText("\xE9", "f", "windows-1252"), "é");
}

TEST(Tables, WhatIsAmbiguousIsRefused) {
  for (const auto& [text, refusal] : std::map<std::string, std::string>{
           {"revision,value\n1,2\n2,\"1,234\"\n",
            "f:3: \"1,234\" could be a fraction or thousands"},
           {"revision;value\n1;998\n2;1.002\n", "f:3: \"1.002\" could be"},
           {"revision;value\n1;0,5\n2;1.002\n", "f:3: \"1.002\" could be"},
           {"revision;value\n1;0,5\n2;0.5\n", "f:3: \"0.5\" and \"0,5\" on line 2 use different"},
           {"revision,value\n1,0,5\n", "f:2: has 3 cells"},
           {"revision,value\n1,2\n2", "f:3: has 1 cell"},
           {"revision,value\n1,\"2\n2,3\n", "f:2: a quote opens here"},
           {"revision,value,Value\n1,2,3\n", "f:1: two columns are named \"value\""},
           {"revision,value\n1.23457E+11,2\n", "f:2: the revision \"1.23457E+11\" looks rounded"},
           {"revision,value\n1,2\nTotal,2\n", "f:3: \"Total\" is no revision"},
           {"revision,test,value\n1,a,2\n1,b,2\n", "f:3: the test changes"},
           {"revision,value\n1,2\n\xE9,2\n", "f:3: the byte 0xE9 is not valid UTF-8"},
           {"1,2\n2,3\n", "f:1: no header"},
       })
    EXPECT_THAT(seriesIn(text), StartsWith(refusal));
  EXPECT_EQ(samplesIn("test,value\na,\"1,234\"\n", ','), "a value:[1.234]");
  EXPECT_EQ(samplesIn("test,value\na,\"1,234\"\n", '.'), "a value:[1234]");
  EXPECT_THAT(samplesIn("test,value,unit\na,1,s\nb,1,ms\n"), StartsWith("f:3: \"value\" is in"));
}

TEST(Tables, LongAndWide) {
  EXPECT_EQ(samplesIn(seed("wide.csv")),
            "lua execution_time:[1234.5],execution_status:[0],hash:[c0ffee]\n"
            "z;lib execution_time:[0.5],execution_status:[1]");
  EXPECT_EQ(samplesIn("test,note,size,time\na,x,,1\na,y,2,3\n"), "a size:[null,2],time:[1,3]");
  const ResultsFile file = readResults(seed("long.csv"), "f", {});
  ASSERT_EQ(file.runs.size(), 4);
  EXPECT_EQ(file.runs[2].order, "102");
  EXPECT_EQ(file.runs[2].values, std::vector{-0.125});
  EXPECT_EQ(file.runs[2].schema.name, "csv");
}

TEST(Tables, Dates) {
  const auto start = [](const char* first, const char* second) {
    std::string time;
    const std::string refusal = refusalOf([&] {
      const std::string text = fmt::format("revision,date,value\n1,{},1\n2,{},1\n", first, second);
      time = formatTimestamp(*firstRun(text, {.machine = "m"}).start);
    });
    return time.empty() ? refusal : time;
  };
  EXPECT_EQ(start("01.02.2025 9:05", ""), "2025-02-01T09:05:00");
  EXPECT_EQ(start("1 Feb 2025", ""), "2025-02-01T00:00:00");
  EXPECT_EQ(start("01/02/2025", "13/02/2025"), "2025-02-01T00:00:00");
  EXPECT_EQ(start("1/2/2025 12:05:09 AM", "1/13/2025"), "2025-01-02T00:05:09");
  EXPECT_THAT(start("01/02/2025", "03/02/2025"), StartsWith("f:2: the file leaves open"));
  EXPECT_THAT(start("45659", ""), StartsWith("f:2: \"45659\" is not a date"));
}

TEST(Limits, NestingAndUnfolding) {
  std::string xml = "<plist>";
  for (int i = 0; i < 100; ++i)
    xml += "<array>";
  for (const std::string& text : {std::string(100, '['), xml, "metrics: " + std::string(100, '[')})
    EXPECT_EQ(samplesIn(text), "f:1: is nested deeper than the limit of 64 levels");
  EXPECT_THAT(samplesIn("<!DOCTYPE plist [<!ENTITY a 'b'>]><plist/>"), HasSubstr("entities"));
  EXPECT_THAT(samplesIn("a: &x 1\nmetrics: *x\n"), StartsWith("f:2: YAML aliases"));

  // Forty lists, each of which holds the next one twice, and then `true`.
  std::string plist = "bplist00";
  std::string offsets;
  for (char next = 1; next <= 41; ++next) {
    offsets += static_cast<char>(plist.size());
    plist += next <= 40 ? std::string{'\xA2', next, next} : "\x09";
  }
  std::string trailer(32, '\0');
  trailer[6] = trailer[7] = 1;
  trailer[15] = 41;
  trailer[31] = static_cast<char>(plist.size());
  EXPECT_THAT(samplesIn(plist + offsets + trailer), HasSubstr("100 times its size"));
}

} // namespace
} // namespace nightjar
