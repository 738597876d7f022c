find_package(GDAL CONFIG REQUIRED)
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_program(PATCHELF patchelf REQUIRED)

set(package "${PROJECT_BINARY_DIR}/python/diptych")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(python-module STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP NB_DOMAIN diptych ${sources})
target_compile_options(nanobind-static-abi3 PRIVATE -w)
target_link_libraries(python-module PRIVATE diptych_arguments)
# Nothing but its entry point shows, so that it never meets another program's CUDA runtime.
target_link_options(python-module PRIVATE
  "LINKER:--as-needed,--exclude-libs,ALL,-rpath,$ORIGIN/lib,-rpath,$<TARGET_FILE_DIR:GDAL::GDAL>")
set_target_properties(python-module PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS "DIPTYCH_VERSION=\"${PROJECT_VERSION}\"")

# Diptych takes the network away from GDAL, for the whole process. So the module has a GDAL of its own, and rasterio's
# stays as it is.
set(ownGdal libdiptych-gdal.so)
add_custom_command(TARGET python-module POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${package}/lib"
  COMMAND "${PATCHELF}" --set-soname ${ownGdal} --output "${package}/lib/${ownGdal}" $<TARGET_FILE:GDAL::GDAL>
  COMMAND "${PATCHELF}" --force-rpath --set-rpath $<TARGET_FILE_DIR:GDAL::GDAL> "${package}/lib/${ownGdal}"
  COMMAND "${PATCHELF}" --replace-needed $<TARGET_SONAME_FILE_NAME:GDAL::GDAL> ${ownGdal} $<TARGET_FILE:python-module>)

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/diptych" diptych/*.py diptych/*.pyi diptych/*.typed)
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/diptych/${file}" "${package}/${file}" SYMBOLIC)
endforeach()

# For the conda package; the prefix is a `site-packages`.
install(DIRECTORY diptych/ DESTINATION diptych COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(PROGRAMS $<TARGET_FILE:python-module> DESTINATION diptych COMPONENT python EXCLUDE_FROM_ALL)
install(PROGRAMS "${package}/lib/${ownGdal}" DESTINATION diptych/lib COMPONENT python EXCLUDE_FROM_ALL)
