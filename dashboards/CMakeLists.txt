nightjar_library(nj_server server nj_formats)
target_link_libraries(nj_server PRIVATE PkgConfig::httplib PkgConfig::libcrypto)

nightjar_unit_tests(dashboards-tests nj_server)
