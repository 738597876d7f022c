# As a program does that has Diptych's sources in its own build.
add_executable(released-program released/released_program.cpp)
target_compile_options(released-program PRIVATE -O0 -Wno-deprecated-declarations)
target_link_libraries(released-program PRIVATE diptych_core)
add_test(NAME Library.KeepsTheTargetsOfTheFirstRelease COMMAND released-program)
set_tests_properties(Library.KeepsTheTargetsOfTheFirstRelease PROPERTIES
  PASS_REGULAR_EXPRESSION "^sum 33, mean 7, steps 1, warnings 0, valid 10, colour 0")

# This tells the lint how they compile.
add_library(example-programs OBJECT EXCLUDE_FROM_ALL ../../docs/example/change.cpp ../commands/released/0.2/program.cpp)
target_link_libraries(example-programs PRIVATE Diptych::core)

add_test(NAME Setup.InstallsOnAnyMachine COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh")
add_test(NAME Setup.CompilesForAnyCard COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.sh" "${CMAKE_COMMAND}")

# A sanitized library runs only in a sanitized program.
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  return()
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
add_test(NAME Library.Installs COMMAND sh -c [[rm -rf "$2" && "$0" --install "$1" --component library --prefix "$2"]]
         "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${prefix}")
add_test(NAME Library.ServesProgramsBuiltAgainstTheInstallation
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/library_test.sh" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}" "${prefix}")
set_tests_properties(Library.Installs PROPERTIES FIXTURES_SETUP library)
# A plain installation leaves the libraries behind it in the environment.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH tools)
set_tests_properties(Library.ServesProgramsBuiltAgainstTheInstallation PROPERTIES FIXTURES_REQUIRED library
  ENVIRONMENT "LD_LIBRARY_PATH=${tools}/../lib")

# `./run` installs from this folder only.
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
  add_test(NAME Install.RunsWithoutTheBuildEnvironment
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}")
  set_tests_properties(Install.RunsWithoutTheBuildEnvironment PROPERTIES RESOURCE_LOCK display TIMEOUT 1200)
  add_test(NAME Install.TheWheelRunsInAFreshEnvironment COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.sh")
endif()
