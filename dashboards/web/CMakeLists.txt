# npm installs into the build folder, and build.mjs turns the sources into one C++ file there.
find_program(NODE NAMES node nodejs)
find_program(NPM npm)
if(NOT NODE OR NOT NPM)
  message(FATAL_ERROR "The dashboard needs Node.js 18 or later and npm; ci/setup installs them.")
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_command(
  OUTPUT installed.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/package.json ${here}/package-lock.json .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
          --no-update-notifier --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed.stamp
  DEPENDS package.json package-lock.json
  COMMENT "Installing the dashboard's npm packages"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* static/* test/* bench/*)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${NODE} ${here}/build.mjs
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/installed.stamp build.mjs tsconfig.json ${sources}
  COMMENT "Bundling the dashboard"
  VERBATIM)

add_library(nj_web STATIC ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# Chromium against the real server and PostgreSQL.
if(NIGHTJAR_TESTS)
  add_test(NAME browser_test COMMAND bash ${here}/test/browser_test.sh)
  set_tests_properties(browser_test PROPERTIES TIMEOUT 900
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endif()
