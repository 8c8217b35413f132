cmake_minimum_required(VERSION 3.25)
project(nightjar VERSION 0.1.0 LANGUAGES CXX)

option(NIGHTJAR_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(NIGHTJAR_COMPILER_ONLY "Build only the code generator" OFF)
option(NIGHTJAR_TESTS "Build the tests (needs GoogleTest)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(cmake/Nightjar.cmake)

add_subdirectory(compiler)
if(NIGHTJAR_COMPILER_ONLY)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(libcrypto REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_subdirectory(harness)
add_subdirectory(bisect)
add_subdirectory(dashboards)
add_subdirectory(cli)

# The build tree has the shape of an installed one: nightjar finds its parts beside bin/.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/nightjar)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/suites ${PROJECT_BINARY_DIR}/share/nightjar/suites SYMBOLIC)

include(cmake/Package.cmake)
