#!/usr/bin/env bash
# Makes the pictures in this folder from the built-in samples. Needs a build, Xvfb and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch
mkdir "$scratch/diptych"

# shoot FILE THEME ARGUMENTS...: the arguments are those of `diptych view`.
shoot() {
  printf '[General]\ntheme=%s\n' "$2" >"$scratch/diptych/diptych.conf"
  xvfb-run -a -s "-screen 0 1280x760x24 -dpi 96" "$root/build/bin/diptych" view "${@:3}" --screenshot "$1" --overwrite
}

keep() { convert "$1" -strip +dither -colors 256 "PNG8:$2.png"; }

picture() {
  shoot "$scratch/shot.png" "${@:2}"
  keep "$scratch/shot.png" "$1"
}

# figure NAME: runs the walk-through's command that writes NAME.pdf, for a PNG.
figure() {
  local command
  command=$(cat ../jobs/*.md | sed -z 's/\\\n//g' | grep -F -- "--figure $1.pdf")
  (cd "$scratch" && PATH=$root/build/bin:$PATH bash -c "${command/$1.pdf/$1.png} --dpi 130")
  keep "$scratch/$1.png" "$1"
}

# workspace SAMPLE STEPS VIEW: prints the path of a workspace, for views that the command line cannot ask for.
workspace() {
  printf '{"format": 1, "input": {"sample": "sample:%s"}, "recipe": {"steps": [%s]}, "view": {%s}}' "$@" \
    >"$scratch/$1.diptych"
  echo "$scratch/$1.diptych"
}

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

(cd "$scratch" && "$root/run" python "$root/docs/example/downloads.py")
for name in relief slopes map so2; do figure $name; done

frames=()
for level in 1 5 10 20 35 55 80 110; do
  shoot "$scratch/$level.png" dark "$(workspace terrain "{\"op\": \"flood\", \"level\": $level}" \
    '"compare": "result", "labelOpacity": 0.8')"
  frames+=("$scratch/$level.png")
done
convert -delay 25 "${frames[@]}" -duplicate 1,-2-1 -resize 70% +dither +remap -fuzz 3% -layers Optimize flood.gif
