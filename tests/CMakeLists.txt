find_package(GTest REQUIRED)
include(GoogleTest)

# One test program from the sources of some folders, linked with the layer under test.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES} GTest::gtest_main)
  precompile_headers(${name} <gmock/gmock.h>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_compile_definitions(test_support PRIVATE DIPTYCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC diptych_kernels GTest::gtest GTest::gmock)
# For support/device_faults.cpp.
foreach(symbol IN ITEMS _ZN7diptych6Stream4waitEv _ZN7diptych6Stream8allocateEm)
  target_link_options(test_support INTERFACE "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
endforeach()

add_test_program(kernel-tests FOLDERS kernels)
add_test_program(core-tests FOLDERS core LIBRARIES diptych_folders)

foreach(folder IN ITEMS core/run io commands python window benchmarks fuzz packaging)
  add_subdirectory(${folder})
endforeach()
