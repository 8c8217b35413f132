find_package(ZLIB REQUIRED)

add_subdirectory(web)

nightjar_library(nj_views views nj_formats)
nightjar_library(nj_server server nj_views nj_revert)
target_link_libraries(nj_server PRIVATE nj_web PkgConfig::httplib PkgConfig::libcrypto ZLIB::ZLIB)

# The executable carries the description of its API.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.yaml)
file(READ openapi.yaml description)
file(CONFIGURE OUTPUT generated/openapi.inc CONTENT "R\"yaml(@description@)yaml\"\n" @ONLY)
target_include_directories(nj_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(server/api_overview.cpp PROPERTIES
                            COMPILE_DEFINITIONS NIGHTJAR_VERSION="${PROJECT_VERSION}")

nightjar_unit_tests(dashboards-tests nj_server)
set_source_files_properties(test/api_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS NIGHTJAR_OPENAPI="${CMAKE_CURRENT_SOURCE_DIR}/openapi.yaml")
