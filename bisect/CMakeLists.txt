nightjar_library(nj_search search)
nightjar_library(nj_revert revert nj_formats)
nightjar_library(nj_explain explain nj_formats)
nightjar_library(nj_probes probes nj_search nj_revert nj_explain)
nightjar_library(nj_night night nj_probes nj_notify)

nightjar_unit_tests(bisect-tests nj_search nj_revert nj_explain)
add_subdirectory(bench)
