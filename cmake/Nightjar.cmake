# How every component declares its libraries and tests.

# GCC 12 reports overlapping copies inside std::string that are not there (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
include_directories(${PROJECT_SOURCE_DIR})

set(NIGHTJAR_LIBEXEC ${PROJECT_BINARY_DIR}/libexec/nightjar)

if(NIGHTJAR_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
  add_custom_target(unit-tests)
endif()

if(NIGHTJAR_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  file(GENERATE OUTPUT empty.cpp CONTENT "")
  add_library(nj_standard_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  target_compile_options(nj_standard_headers PRIVATE ${sanitizers} -fno-sanitize-recover=all)
  target_precompile_headers(nj_standard_headers PRIVATE ${CMAKE_CURRENT_LIST_DIR}/standard_headers.h)
endif()

function(nightjar_sanitize name)
  if(NIGHTJAR_SANITIZE)
    target_compile_options(${name} PUBLIC ${sanitizers} -fno-sanitize-recover=all)
    target_link_options(${name} PUBLIC ${sanitizers})
    target_precompile_headers(${name} REUSE_FROM nj_standard_headers)
  endif()
endfunction()

# nightjar_library(NAME FOLDER DEPENDENCY...): the .cpp files directly in FOLDER.
function(nightjar_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  nightjar_sanitize(${name})
endfunction()

# nightjar_unit_tests(NAME DEPENDENCY...): one GoogleTest program from test/*.cpp.
function(nightjar_unit_tests name)
  if(NIGHTJAR_TESTS)
    file(GLOB sources CONFIGURE_DEPENDS test/*.cpp)
    add_executable(${name} ${sources})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock_main)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS unit)
    add_dependencies(unit-tests ${name})
  endif()
endfunction()
