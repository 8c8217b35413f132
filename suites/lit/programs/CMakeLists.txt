# add_program(NAME SOURCE...): an executable, and a test that it prints NAME.out.
function(add_program name)
  add_executable(${name} ${ARGN})
  file(GENERATE OUTPUT ${name}.test CONTENT "RUN: %S/${name} >%t
RUN: diff '${CMAKE_CURRENT_SOURCE_DIR}/${name}.out' %t
")
endfunction()

add_library(grid STATIC grid.c)

add_program(life life.c)
target_link_libraries(life grid)
add_program(primes primes.c)
add_program(queens queens.c)
