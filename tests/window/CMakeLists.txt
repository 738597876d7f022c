find_package(Qt6 REQUIRED COMPONENTS OpenGLWidgets Test Widgets)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(window-tests ${sources})
target_compile_options(window-tests PRIVATE -O0)
target_compile_definitions(window-tests PRIVATE DIPTYCH_PROGRAM="$<TARGET_FILE:diptych>")
target_link_libraries(window-tests PRIVATE test_support diptych_ui Qt6::Test)
precompile_headers(window-tests <gmock/gmock.h> <QAbstractButton> <QComboBox> <QLabel> <QLineEdit> <QTest>)
add_dependencies(window-tests diptych diptych-window)
add_library(keep_libraries OBJECT sanitizer/keep_libraries.cpp)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  foreach(program IN ITEMS window-tests diptych-window)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:keep_libraries>)
  endforeach()
endif()

# The runs take turns, since two `xvfb-run -a` may pick the same display.
function(add_window_test name filter scale)
  add_test(NAME Window.${name}
           COMMAND xvfb-run -a -s "-screen 0 2560x1440x24 -dpi 96" $<TARGET_FILE:window-tests> --gtest_filter=${filter})
  set_tests_properties(Window.${name} PROPERTIES RESOURCE_LOCK display TIMEOUT 2400
                       ENVIRONMENT "QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=${scale}")
endfunction()
add_window_test(All * 1)
add_window_test(AtScaleOneAndAHalf *AtAnyScale* 1.5)

add_executable(window-benchmark benchmark/slider_to_frame.cpp)
target_link_libraries(window-benchmark PRIVATE diptych_arguments diptych_ui Qt6::OpenGLWidgets)
