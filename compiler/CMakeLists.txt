# The code generator. From LLVM it takes the IR reader and nothing else.
find_program(LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(question includedir libdir bindir)
  execute_process(COMMAND ${LLVM_CONFIG} --${question} OUTPUT_VARIABLE llvm_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles irreader
                OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries)

add_library(llvm_reader INTERFACE)
target_include_directories(llvm_reader SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(llvm_reader INTERFACE ${llvm_libraries} z zstd)

# The hooks tie shared code and targets together, so they are one library.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp ir/*.cpp dag/*.cpp machine/*.cpp regalloc/*.cpp
     mc/*.cpp assembler/*.cpp codegen/*.cpp target/*.cpp target/*/*.cpp)
add_library(nj_codegen STATIC ${sources})
target_link_libraries(nj_codegen PUBLIC llvm_reader)
nightjar_sanitize(nj_codegen)

add_library(nj_tools STATIC tools/back_end.cpp tools/assembler_options.cpp)
target_link_libraries(nj_tools PUBLIC nj_codegen)
target_compile_definitions(nj_tools INTERFACE NIGHTJAR_VERSION="${PROJECT_VERSION}")
# The tools start once for every file, and loading shared libraries would cost more than compiling
# a small one. LLD also links them several times faster than the default linker.
if(EXISTS ${llvm_bindir}/ld.lld)
  target_link_options(nj_codegen INTERFACE -B${llvm_bindir} -fuse-ld=lld)
endif()
if(NOT NIGHTJAR_SANITIZE)
  target_sources(nj_tools PRIVATE tools/small_heap.cpp)
  target_link_options(nj_tools INTERFACE -static LINKER:--gc-sections)
endif()

add_executable(nj-llc tools/nj_llc.cpp)
add_executable(nj-mc tools/nj_mc.cpp)
add_executable(njcc tools/njcc.cpp tools/command_line.cpp)
foreach(tool nj-llc nj-mc njcc)
  target_link_libraries(${tool} PRIVATE nj_tools)
  install(TARGETS ${tool} COMPONENT compiler)
endforeach()

# Built by compiler/fuzz/run. Only what reads or writes machine code is instrumented. Without the
# option there is just the object file, so that it is compiled and linted like the rest.
option(NIGHTJAR_FUZZ "Build the assembler's libFuzzer target; needs Clang" OFF)
add_library(nj_fuzz_target OBJECT fuzz/assembler_fuzzer.cpp)
if(NIGHTJAR_FUZZ)
  set(instrumented -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
      -fsanitize=fuzzer-no-link,address,undefined)
  foreach(source ${sources})
    file(STRINGS ${source} other_stages
         REGEX "^#include .*(llvm/IR|/(dag|ir|machine|regalloc)/|selection|frame\\.h|passes)")
    if(source MATCHES "/compiler/(assembler|mc|target/[^/]+)/[^/]+$" AND NOT other_stages)
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${instrumented}")
    endif()
  endforeach()
  add_executable(nj-mc-fuzzer)
  target_link_libraries(nj-mc-fuzzer PRIVATE nj_fuzz_target nj_codegen)
  target_link_options(nj-mc-fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()

nightjar_unit_tests(compiler-tests nj_codegen)
if(NIGHTJAR_TESTS)
  target_compile_definitions(compiler-tests PRIVATE LLVM_TOOLS="${llvm_bindir}")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  find_file(LIT lit.py PATHS ${llvm_bindir}/../build/utils/lit NO_DEFAULT_PATH REQUIRED)
  add_test(NAME compiler-lit
           COMMAND Python3::Interpreter ${LIT} -sv --no-progress-bar -Dbuild=${PROJECT_BINARY_DIR}
                   -Dllvm=${llvm_bindir} ${CMAKE_CURRENT_SOURCE_DIR}/test/lit)
endif()

find_package(benchmark QUIET)
if(benchmark_FOUND)
  file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
  add_executable(compiler-bench EXCLUDE_FROM_ALL ${benchmarks})
  target_link_libraries(compiler-bench PRIVATE nj_codegen benchmark::benchmark_main)
endif()
