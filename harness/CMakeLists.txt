# Two small programs run between nightjar and what it measures; neither loads the C++ library.
add_executable(nj-guard support/guard/guard.cpp support/guard/family.cpp)
target_compile_options(nj-guard PRIVATE -O2 -fno-exceptions)
target_link_options(nj-guard PRIVATE -static)
set_target_properties(nj-guard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${NIGHTJAR_LIBEXEC})

file(GLOB plugin_sources CONFIGURE_DEPENDS measure/plugin/*.cpp)
add_library(nj-count MODULE ${plugin_sources})
target_compile_options(nj-count PRIVATE -O2 -fno-exceptions -fvisibility=hidden)
target_link_options(nj-count PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(nj-count PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${NIGHTJAR_LIBEXEC})

pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(rapidjson REQUIRED RapidJSON)

nightjar_library(nj_support support fmt::fmt PkgConfig::xxhash Threads::Threads)
nightjar_library(nj_input input nj_support PkgConfig::expat PkgConfig::libyaml)
nightjar_library(nj_config config nj_support tomlplusplus::tomlplusplus)
nightjar_library(nj_toolchain toolchain nj_config)
nightjar_library(nj_measure measure nj_toolchain nj_input PkgConfig::libelf)
nightjar_library(nj_suite suite nj_measure)
nightjar_library(nj_store store nj_suite PkgConfig::libpq)
nightjar_library(nj_slurm slurm nj_config)
nightjar_library(nj_runner runner nj_store nj_slurm nlohmann_json::nlohmann_json)
nightjar_library(nj_detect detect nj_runner)
nightjar_library(nj_formats formats nj_detect nlohmann_json::nlohmann_json PkgConfig::httplib)
add_dependencies(nj_support nj-guard)
add_dependencies(nj_measure nj-count)

# Migrations are SQL files; the executable carries them as rows of a table.
file(GLOB migrations CONFIGURE_DEPENDS store/migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(rows "")
foreach(migration ${migrations})
  file(READ ${migration} sql)
  string(APPEND rows "R\"sql(${sql})sql\",\n")
endforeach()
file(GENERATE OUTPUT generated/migrations.inc CONTENT "${rows}")
target_include_directories(nj_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

nightjar_unit_tests(harness-tests nj_formats)
set_source_files_properties(test/formats_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            NIGHTJAR_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")

option(NIGHTJAR_FUZZ "Build the fuzz targets (needs Clang; see harness/fuzz/run)" OFF)
if(NIGHTJAR_FUZZ)
  add_subdirectory(fuzz)
endif()
