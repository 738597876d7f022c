cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  include(packaging/cuda_architectures.cmake)
endif()

project(Diptych VERSION 0.2.0 LANGUAGES C CXX CUDA)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
# Only the kernels gain from more; they ask for it themselves.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

# Without implicit fused multiply-adds a cell's value cannot depend on which loop computed it.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-lineinfo;-Xcompiler=-ffp-contract=off>")

# Parsing these once halves the time of most sources, and that of Qt's more. clang-tidy reads the headers themselves.
function(precompile_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                            <mutex> <optional> <set> <span> <stop_token> <vector> ${ARGN})
  target_compile_options(${target} PRIVATE -Wno-ignored-gch -fpch-preprocess)
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache")
    set_property(TARGET ${target} APPEND PROPERTY CXX_COMPILER_LAUNCHER "sloppiness=pch_defines,time_macros")
  endif()
endfunction()

# The project's own targets do not see the old paths and names that `packaging/library` keeps for other programs.
define_property(TARGET PROPERTY DIPTYCH_OWN INITIALIZE_FROM_VARIABLE NEXT_TARGETS_ARE_DIPTYCH_OWN)
set(NEXT_TARGETS_ARE_DIPTYCH_OWN ON)
add_subdirectory(kernels)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
unset(NEXT_TARGETS_ARE_DIPTYCH_OWN)
