# The simulator runs the search on made-up histories; the tests use its cases too.
target_link_libraries(nj_search PUBLIC nj_detect)
if(NIGHTJAR_TESTS)
  add_library(nj_simulation STATIC world.cpp cases.cpp)
  target_link_libraries(nj_simulation PUBLIC nj_search)
  add_executable(bisect-simulator simulate.cpp)
  target_link_libraries(bisect-simulator PRIVATE nj_simulation)
  target_link_libraries(bisect-tests PRIVATE nj_simulation)
endif()
