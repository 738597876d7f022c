find_package(GDAL CONFIG REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKIOImageBase ITKGDCM ITKIOBMP ITKIOGIPL ITKIOMeta ITKIOMINC
  ITKIOMRC ITKIONRRD ITKIOVTK MGHIO)
find_package(HDF5 REQUIRED COMPONENTS C)  # Its target would bring along the flags that HDF5 was built with.
find_package(ICU REQUIRED COMPONENTS uc)
find_package(JPEG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(libdeflate CONFIG REQUIRED)
find_package(OpenJPEG CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(LMDB_LIBRARY lmdb REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(diptych_io STATIC ${sources})
target_include_directories(diptych_io SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_compile_options(diptych_io PRIVATE "$<$<CONFIG:Release>:-O2>")
precompile_headers(diptych_io)
target_link_libraries(diptych_io PUBLIC diptych_data
  PRIVATE ${ITK_LIBRARIES} GDAL::GDAL ${HDF5_C_LIBRARIES} JPEG::JPEG openjp2 PNG::PNG TIFF::TIFF ZLIB::ZLIB
          libdeflate::libdeflate_shared nlohmann_json::nlohmann_json pugixml::pugixml ICU::uc
          LibArchive::LibArchive ${ISAL_LIBRARY} ${LMDB_LIBRARY} ${MATIO_LIBRARY})
