# Installs Diptych's own files. Its libraries come from the conda package's dependencies, or from `bundle.py`.
add_custom_command(OUTPUT diptych.1 diptych.bash DEPENDS diptych
  COMMAND diptych manual > diptych.1
  COMMAND diptych completion > diptych.bash)
add_custom_target(installable ALL DEPENDS diptych.1 diptych.bash)
add_subdirectory(library)
add_dependencies(installable diptych-window diptych-library)

install(TARGETS diptych diptych-window DESTINATION bin)
# The compiler adds the build environment's own folder, which CMake does not know to take out.
install(CODE [[
  foreach(program IN ITEMS diptych diptych-window)
    file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/${program}" NEW_RPATH "$ORIGIN/../lib")
  endforeach()
]])
install(FILES diptych.desktop DESTINATION share/applications)
install(FILES mime-types.xml DESTINATION share/mime/packages RENAME diptych.xml)
install(FILES ../resources/diptych.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/diptych.1" DESTINATION share/man/man1)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/diptych.bash" DESTINATION share/bash-completion/completions RENAME diptych)
install(FILES ../README.md DESTINATION share/doc/diptych)
install(DIRECTORY ../docs DESTINATION share/doc/diptych)
