find_package(CUDAToolkit REQUIRED)
find_package(Freetype REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets)
find_package(VTK REQUIRED COMPONENTS CommonCore)

# Both programs read the same command line, and report errors alike.
file(GLOB sources CONFIGURE_DEPENDS arguments/*.cpp)
add_library(diptych_arguments STATIC errors.cpp view_arguments.cpp ${sources})
target_link_libraries(diptych_arguments PUBLIC diptych_folders)

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp gallery/*.cpp)
add_executable(diptych main.cpp ${sources})
target_link_libraries(diptych PRIVATE diptych_arguments Freetype::Freetype nlohmann_json::nlohmann_json)
precompile_headers(diptych)
# The gallery's font lies in `fonts` beside `bin`, in a build as in a conda environment and a bundle.
find_file(CAPTION_FONT Ubuntu-R.ttf PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES fonts REQUIRED)
configure_file("${CAPTION_FONT}" "${PROJECT_BINARY_DIR}/fonts/Ubuntu-R.ttf" COPYONLY)
set(versions "diptych ${PROJECT_VERSION}\\nCUDA ${CUDAToolkit_VERSION}\\nQt ${Qt6_VERSION}\\nVTK ${VTK_VERSION}\\n")
set_source_files_properties(commands/help.cpp PROPERTIES COMPILE_DEFINITIONS "DIPTYCH_VERSIONS=\"${versions}\"")

add_executable(diptych-window window_main.cpp)
target_link_libraries(diptych-window PRIVATE diptych_arguments diptych_ui)

add_subdirectory(python)
