file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(nightjar ${sources})
target_link_libraries(nightjar PRIVATE nj_server nj_night CLI11::CLI11)
# Parsing runs once; optimising CLI11 would only cost build time.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS NIGHTJAR_VERSION="${PROJECT_VERSION}")

# Each script drives the real commands against real git, compilers, QEMU and PostgreSQL.
if(NIGHTJAR_TESTS)
  file(GLOB scripts CONFIGURE_DEPENDS test/*_test.sh)
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME ${name} COMMAND bash ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
                         ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
  endforeach()
  if(NOT NIGHTJAR_SANITIZE)
    add_test(NAME package COMMAND ${PROJECT_SOURCE_DIR}/ci/check-package ${PROJECT_BINARY_DIR})
  endif()
  add_test(NAME reliability COMMAND ${PROJECT_SOURCE_DIR}/ci/reliability --kills 8 --others 1
                                    --build ${PROJECT_BINARY_DIR})
endif()
