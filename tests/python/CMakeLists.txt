# A sanitized module loads only into a sanitized Python.
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  return()
endif()
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND "${Python_EXECUTABLE}" -B -m pytest -q "${file}")
  # A file of which every test is skipped shows as skipped.
  set_tests_properties(Python.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in"
    ENVIRONMENT_MODIFICATION "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endforeach()
set_tests_properties(Python.test_window PROPERTIES RESOURCE_LOCK display)
