find_package(ITK REQUIRED COMPONENTS ITKConnectedComponents ITKImageGrid)
find_package(nlohmann_json REQUIRED)

add_test_program(command-tests FOLDERS support cases LIBRARIES diptych_folders io_test_support ${ITK_LIBRARIES} nlohmann_json::nlohmann_json)
target_compile_definitions(command-tests PRIVATE
  DIPTYCH_PROGRAM="$<TARGET_FILE:diptych>" DIPTYCH_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs"
  DIPTYCH_RELEASED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/released")
add_dependencies(command-tests diptych)
# ITK's labelling filter, which that test compares with, offsets a null pointer.
set_source_files_properties(cases/itk_blob_test.cpp PROPERTIES COMPILE_OPTIONS
  $<$<CONFIG:Sanitized>:-fno-sanitize=pointer-overflow>)
