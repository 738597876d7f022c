find_package(Qt6 REQUIRED COMPONENTS Widgets)

add_executable(diptych-window window_main.cpp)
target_link_libraries(diptych-window PRIVATE diptych_arguments diptych_ui)
