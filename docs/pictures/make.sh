#!/usr/bin/env bash
# Makes the pictures in this folder from the built-in samples. Needs a build, Xvfb and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch
mkdir "$scratch/diptych"

# picture NAME THEME ARGUMENTS...: the arguments are those of `diptych view`.
picture() {
  printf '[General]\ntheme=%s\n' "$2" >"$scratch/diptych/diptych.conf"
  xvfb-run -a -s "-screen 0 1280x760x24 -dpi 96" \
    ../../build/bin/diptych view "${@:3}" --screenshot "$scratch/shot.png" --overwrite
  convert "$scratch/shot.png" -strip +dither -colors 256 "PNG8:$1.png"
}

picture terrain dark sample:terrain blur sigma=8 hillshade z-factor=0.7
