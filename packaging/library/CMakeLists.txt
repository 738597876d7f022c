# Diptych for other programs: `Diptych::core`, and the targets, paths and names of release 0.1.0.
include(CMakePackageConfigHelpers)
include(released_headers.cmake)

set(frontDoor
    core/batch/batch.h core/data/acquisition.h core/engine/engine.h core/io/open.h core/io/write.h core/run/export.h
    core/run/outline.h core/run/preview.h core/run/samples.h core/run/scheduler.h core/run/statistics.h
    core/steps/json.h core/steps/presets.h core/steps/step_type.h core/steps/words.h)
set(includes "${CMAKE_CURRENT_BINARY_DIR}/include")
foreach(header IN LISTS frontDoor)
  cmake_path(GET header FILENAME name)
  configure_file(front_door_header.in "${includes}/diptych/${name}" @ONLY)
endforeach()

file(GLOB_RECURSE present CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/core/*.h" "${PROJECT_SOURCE_DIR}/kernels/*.h" "${PROJECT_SOURCE_DIR}/kernels/*.cuh")
write_released_headers("${includes}/diptych/released" "${present}")

# The folders that `diptych_core` held.
get_directory_property(folders DIRECTORY "${PROJECT_SOURCE_DIR}/core" BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM folders diptych_data diptych_folders)
list(TRANSFORM folders REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(diptych_core STATIC ${objects})
target_link_libraries(diptych_core PUBLIC diptych_folders)
set_target_properties(diptych_core PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/core" LINKER_LANGUAGE CXX
  COMPATIBLE_INTERFACE_BOOL DIPTYCH_RELEASED_NAMES INTERFACE_DIPTYCH_RELEASED_NAMES ON)

# Every folder links the kernels, so this reaches the callers of `diptych_io` and `diptych_data` too.
set(isCaller "$<OR:$<BOOL:$<TARGET_PROPERTY:DIPTYCH_RELEASED_NAMES>>,$<NOT:$<BOOL:$<TARGET_PROPERTY:DIPTYCH_OWN>>>>")
target_include_directories(diptych_kernels BEFORE INTERFACE "$<${isCaller}:${includes}/diptych/released>")
target_compile_options(diptych_kernels INTERFACE
  "$<$<AND:${isCaller},$<COMPILE_LANGUAGE:CXX>>:-Wno-error=deprecated-declarations>")

# One shared library, so that a caller needs none of the libraries behind it to build.
add_library(diptych-library SHARED
  ${objects} $<TARGET_OBJECTS:diptych_io> $<TARGET_OBJECTS:diptych_data> $<TARGET_OBJECTS:diptych_kernels>)
add_library(Diptych::core ALIAS diptych-library)
target_link_libraries(diptych-library PRIVATE diptych_folders)
target_link_options(diptych-library PRIVATE LINKER:--as-needed,--no-undefined
  # Those libraries may want a newer C++ runtime than the caller's compiler has; theirs is found at run time.
  INTERFACE LINKER:--allow-shlib-undefined)
target_compile_features(diptych-library INTERFACE cxx_std_20)
target_include_directories(diptych-library INTERFACE
  "$<BUILD_INTERFACE:${includes};${includes}/diptych/released;${PROJECT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:include;include/diptych/released;include/diptych/internal>")
# Releases keep source code compiling, but not compiled code running.
set_target_properties(diptych-library PROPERTIES OUTPUT_NAME diptych EXPORT_NAME core LINKER_LANGUAGE CXX
  SOVERSION ${PROJECT_VERSION} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS diptych-library EXPORT DiptychTargets LIBRARY DESTINATION lib)
install(CODE [[
  file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/$<TARGET_FILE_NAME:diptych-library>" NEW_RPATH "$ORIGIN")
]])
install(DIRECTORY "${includes}/diptych" DESTINATION include)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/core" "${PROJECT_SOURCE_DIR}/kernels" DESTINATION include/diptych/internal
        FILES_MATCHING PATTERN *.h PATTERN *.cuh)
write_basic_package_version_file(DiptychConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT DiptychTargets NAMESPACE Diptych:: DESTINATION lib/cmake/Diptych)
install(FILES DiptychConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/DiptychConfigVersion.cmake" DESTINATION lib/cmake/Diptych)
