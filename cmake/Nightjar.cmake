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

function(nightjar_sanitize name)
  if(NIGHTJAR_SANITIZE)
    target_compile_options(${name} PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${name} PUBLIC -fsanitize=address,undefined)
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
