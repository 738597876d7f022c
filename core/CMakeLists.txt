find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)

# One target for each folder, which links only folders before it. `.ci/lint` holds the includes to the same order.
function(add_core_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(diptych_${folder} STATIC ${sources})
  target_link_libraries(diptych_${folder} PUBLIC ${ARGN})
  precompile_headers(diptych_${folder})
endfunction()

add_core_folder(data diptych_kernels)
add_core_folder(recipe diptych_data)
add_subdirectory(io)
add_core_folder(engine diptych_io diptych_recipe)
add_core_folder(steps diptych_engine)
add_core_folder(run diptych_steps)
add_core_folder(batch diptych_run)
add_core_folder(feed diptych_batch)
add_core_folder(view diptych_run)
add_core_folder(workspace diptych_batch diptych_view)

foreach(folder IN ITEMS recipe steps batch workspace)
  target_link_libraries(diptych_${folder} PRIVATE nlohmann_json::nlohmann_json)
endforeach()
target_link_libraries(diptych_recipe PRIVATE ICU::uc)

# All of it, for the project's own programs.
add_library(diptych_folders INTERFACE)
target_link_libraries(diptych_folders INTERFACE diptych_feed diptych_workspace)
