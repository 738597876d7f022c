find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS data/*.cpp)
add_library(diptych_data STATIC ${sources})
target_link_libraries(diptych_data PUBLIC diptych_kernels)

add_subdirectory(io)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS 
     batch/*.cpp engine/*.cpp jobs/*.cpp recipe/*.cpp steps/*.cpp view/*.cpp workspace/*.cpp)
add_library(diptych_core STATIC ${sources})
target_link_libraries(diptych_core PUBLIC diptych_data diptych_io PRIVATE nlohmann_json::nlohmann_json)
