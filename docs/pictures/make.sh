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

# workspace SAMPLE STEPS VIEW: prints the path of a workspace, for views that the command line cannot ask for.
workspace() {
  printf '{"format": 1, "input": {"sample": "sample:%s"}, "recipe": {"steps": [%s]}, "view": {%s}}' "$@" \
    >"$scratch/$1.diptych"
  echo "$scratch/$1.diptych"
}

picture terrain dark sample:terrain blur sigma=8 hillshade z-factor=0.7
picture terrain-3d light "$(workspace terrain '{"op": "color-relief", "shade": 0.7}' '"soloPane": "3d"')"
picture volume dark "$(workspace head '{"op": "rotate", "z": "-30..30"}, {"op": "elastic", "sigma": 20, "strength": 3}' \
  '"deformedGrid": true, "labelOpacity": 0.2, "crosshair": [30, -22, 10]')"
picture photo light sample:photo water hue angle=60
picture photoacoustic dark sample:photoacoustic
picture layers light sample:terrain hillshade as=shade slope from=input formula value="where(v > a, v, nodata)" a=30 \
  colorize map=magma low=20 high=55 blend with=shade mode=multiply
picture water light "$(workspace terrain '{"op": "catchment", "at": "495005,5099845", "snap": 100}' \
  '"compare": "side"')"
picture cells dark sample:cells
