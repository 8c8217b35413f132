# The parsers are compiled again, with coverage and sanitizers, and without the database.
file(GLOB parsers CONFIGURE_DEPENDS ../input/*.cpp ../formats/csv_*.cpp ../formats/lnt_*report.cpp)
foreach(name json_export json_text lnt_profile lnt_schema results_file submission_builder timestamp
             tool_results)
  list(APPEND parsers ../formats/${name}.cpp)
endforeach()
add_library(nj_fuzzed STATIC ${parsers} ../store/submission.cpp ../support/text.cpp)
target_link_libraries(nj_fuzzed PUBLIC nj_support PkgConfig::expat PkgConfig::libyaml)
target_compile_options(nj_fuzzed PUBLIC -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                       -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(nj_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)

foreach(target results server table)
  add_executable(${target}-fuzzer ${target}_fuzzer.cpp)
  target_link_libraries(${target}-fuzzer PRIVATE nj_fuzzed)
endforeach()
