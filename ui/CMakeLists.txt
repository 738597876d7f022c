find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
find_package(VTK REQUIRED COMPONENTS GUISupportQt RenderingOpenGL2 RenderingVolumeOpenGL2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(diptych_ui STATIC ${sources})
set_target_properties(diptych_ui PROPERTIES AUTOMOC ON)
target_link_libraries(diptych_ui PUBLIC diptych_folders Qt6::Widgets PRIVATE Qt6::OpenGLWidgets Qt6::Svg ${VTK_LIBRARIES})
# `signals` is a kind of data here, and must not be a macro.
target_compile_definitions(diptych_ui PUBLIC QT_NO_KEYWORDS)
vtk_module_autoinit(TARGETS diptych_ui MODULES ${VTK_LIBRARIES})

precompile_headers(diptych_ui <QAbstractButton> <QAction> <QBoxLayout> <QLabel> <QMouseEvent> <QPainter>)

set(folder "${PROJECT_SOURCE_DIR}/resources")
file(GLOB_RECURSE resources CONFIGURE_DEPENDS "${folder}/*.svg" "${folder}/*.qss")
qt_add_resources(diptych_ui resources PREFIX / BASE "${folder}" FILES ${resources})
