include("${CMAKE_CURRENT_LIST_DIR}/DiptychTargets.cmake")

# The targets of release 0.1.0. Its names are deprecated, which must not stop a build that was clean.
foreach(diptychTarget IN ITEMS diptych_core diptych_io diptych_data diptych_kernels)
  if(NOT TARGET ${diptychTarget})
    add_library(${diptychTarget} INTERFACE IMPORTED)
    target_link_libraries(${diptychTarget} INTERFACE Diptych::core)
    target_compile_options(${diptychTarget} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-error=deprecated-declarations>")
  endif()
endforeach()
