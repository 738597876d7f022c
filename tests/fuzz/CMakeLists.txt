find_package(GDAL CONFIG REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKIOImageBase ITKIOMeta ITKIONRRD)
find_package(nlohmann_json REQUIRED)

# Only the parsers are compiled again, with coverage and sanitizers. They take the place of their plain copies in the
# libraries, which supply the rest. Files that pass JSON values to each other must all be here, since Clang and GCC lay
# them out differently.
set(parsers
    batch/items batch/list_file batch/manifest batch/out_folder data/text io/arrays/npy io/arrays/npy_header
    io/photoacoustic/detector_table io/photoacoustic/msot io/pictures/exif io/notes
    io/microscopy/imagej io/microscopy/ome_fields io/microscopy/ome_set io/microscopy/page_stack io/microscopy/plain_pages
    io/microscopy/tiff_file io/microscopy/tiff_reader io/microscopy/tiff_values io/microscopy/zarr_image
    io/photoacoustic/sweeps io/pictures/bit_field_bmp io/pictures/pnm io/terrain/raster_checks
    io/volumes/nifti_notes io/volumes/nifti_place
    io/storage/number_table io/storage/raw_array io/storage/text_file io/storage/typed_numbers io/terrain/ascii_grid
    io/dicom/data_set io/dicom/elements io/dicom/lookup io/dicom/moment io/dicom/mosaic io/dicom/pixels io/dicom/place
    io/dicom/plane io/dicom/series io/dicom/stack
    io/volumes/nrrd io/volumes/meta_image io/volumes/meta_header io/volumes/nifti_header
    io/volumes/nrrd_header recipe/json_text recipe/parameter steps/json steps/words steps/terrain/colour_ramp
    steps/layers/formula_builder steps/layers/formula_meaning steps/layers/formula_program steps/layers/formula_syntax
    steps/layers/formula_text workspace/workspace_file workspace/view_json steps/layers/colour_key
    view/as_shown_text batch/annotation_files io/archives/datum io/archives/in_memory io/archives/tar
    io/arrays/array_axes io/arrays/matlab io/arrays/matlab_checks io/arrays/variables io/dicom/attributes
    io/dicom/run_length io/dicom/segments io/dicom/values io/tags io/terrain/text_grids)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cpp")
add_executable(fuzz-parsers EXCLUDE_FROM_ALL parsers.cpp ${parsers})
target_include_directories(fuzz-parsers SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(fuzz-parsers PRIVATE diptych_folders ${ITK_LIBRARIES} GDAL::GDAL nlohmann_json::nlohmann_json)
set_target_properties(fuzz-parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF
  CXX_COMPILER_LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/with-libfuzzer.sh"
  CXX_LINKER_LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/with-libfuzzer.sh")
