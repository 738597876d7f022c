#!/bin/sh
# Starts a bundled Diptych. Its libraries would look for their data where they were built.
root=$(readlink -f "$0")
root=${root%/*}
export PROJ_DATA="$root/share/proj" GDAL_DATA="$root/share/gdal" QT_PLUGIN_PATH="$root/lib/qt6/plugins"
export FONTCONFIG_FILE="$root/fonts/fonts.conf" XKB_CONFIG_ROOT="$root/share/X11/xkb"
export XLOCALEDIR="$root/share/X11/locale"
export __EGL_VENDOR_LIBRARY_DIRS="${__EGL_VENDOR_LIBRARY_DIRS:-/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d}"
exec "$root/bin/diptych" "$@"
