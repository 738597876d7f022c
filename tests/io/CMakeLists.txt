find_package(GDAL CONFIG REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(ITK REQUIRED COMPONENTS ITKIOImageBase ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOTIFF
  ITKIOGIPL ITKIOJPEG2000 ITKIOMINC ITKIOMRC ITKIOVTK MGHIO)
find_package(TIFF REQUIRED)

# GDAL and ITK themselves are the independent side of these tests.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(io_test_support STATIC ${sources})
target_compile_options(io_test_support PRIVATE -O0)
target_include_directories(io_test_support SYSTEM PUBLIC ${ITK_INCLUDE_DIRS})
target_link_libraries(io_test_support PUBLIC test_support diptych_io GDAL::GDAL TIFF::TIFF ${ITK_LIBRARIES})

add_test_program(io-tests FOLDERS formats LIBRARIES io_test_support ${HDF5_C_LIBRARIES})
# For formats/replacing_test.cpp.
target_link_options(io-tests PRIVATE LINKER:--wrap=rename,--wrap=linkat)
