find_package(benchmark REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(JPEG REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKImageGrid ITKTransform)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX linked_peers)
add_executable(engine-benchmarks ${sources})
target_link_libraries(engine-benchmarks PRIVATE diptych_folders benchmark::benchmark_main)

# ITK's filters are templates, so they are as fast as they are compiled here.
add_executable(peer-benchmarks linked_peers.cpp)
target_compile_options(peer-benchmarks PRIVATE -O3)
target_include_directories(peer-benchmarks SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(peer-benchmarks PRIVATE diptych_kernels ${ITK_LIBRARIES} GDAL::GDAL JPEG::JPEG)

add_custom_target(benchmarks DEPENDS engine-benchmarks peer-benchmarks)
