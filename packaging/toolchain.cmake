# Builds with the compilers and libraries that `./run` installs, with no environment to activate.
if(DEFINED ENV{DIPTYCH_ENV})
  set(environment "$ENV{DIPTYCH_ENV}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(environment "$ENV{XDG_CACHE_HOME}/diptych/env")
else()
  set(environment "$ENV{HOME}/.cache/diptych/env")
endif()
if(NOT EXISTS "${environment}/bin/nvcc")
  message(FATAL_ERROR "No dependencies in ${environment}. Run `./run setup`, or set DIPTYCH_ENV.")
endif()

set(CMAKE_C_COMPILER "${environment}/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${environment}/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_CUDA_COMPILER "${environment}/bin/nvcc")
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
set(CMAKE_MAKE_PROGRAM "${environment}/bin/ninja" CACHE FILEPATH "")
set(CMAKE_PREFIX_PATH "${environment}" "${environment}/x86_64-conda-linux-gnu/sysroot/usr")
set(CUDAToolkit_ROOT "${environment}/targets/x86_64-linux")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Wl,--as-needed,--allow-shlib-undefined,-rpath,${environment}/lib,-rpath-link,${environment}/lib")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")

# Paths relative to the checkout let checkouts share compiled files.
get_filename_component(checkout "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(CMAKE_CXX_COMPILER_LAUNCHER "${environment}/bin/ccache" "base_dir=${checkout}")
set(CMAKE_CUDA_COMPILER_LAUNCHER "${environment}/bin/ccache" "base_dir=${checkout}")
