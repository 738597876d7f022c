find_package(CUDAToolkit REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(diptych_kernels STATIC ${sources})
target_include_directories(diptych_kernels PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_options(diptych_kernels PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O3>")
# GCC does not inline a function that it has split into an AVX2 loop, which then makes a library call for each fma.
target_compile_options(diptych_kernels PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-partial-inlining>")
target_link_libraries(diptych_kernels PRIVATE CUDA::cudart_static TBB::tbb ${CMAKE_DL_LIBS})

# Jump threading turns a formula's chained selections into branches, which keep its loop from vectorising.
set_source_files_properties(formula/formula_cpu.cpp terrain/neighbourhood_cpu.cpp filter/local_cpu.cpp
  labels/morphology_cpu.cpp labels/strips_cpu.cpp
  PROPERTIES COMPILE_OPTIONS -fno-thread-jumps)
