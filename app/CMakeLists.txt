find_package(CUDAToolkit REQUIRED)
find_package(nlohmann_json REQUIRED)

# Both programs read the same command line.
file(GLOB sources CONFIGURE_DEPENDS arguments/*.cpp)
add_library(diptych_arguments STATIC view_arguments.cpp ${sources})
target_link_libraries(diptych_arguments PUBLIC diptych_core)

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp gallery/*.cpp)
add_executable(diptych main.cpp ${sources})
target_link_libraries(diptych PRIVATE diptych_arguments nlohmann_json::nlohmann_json)
set_source_files_properties(commands/help.cpp PROPERTIES COMPILE_DEFINITIONS
  "DIPTYCH_VERSION=\"${PROJECT_VERSION}\";DIPTYCH_CUDA_VERSION=\"${CUDAToolkit_VERSION}\"")

include(window.cmake OPTIONAL)
