#!/usr/bin/env bash
# Usage: library_test.sh CMAKE COMPILER PREFIX
# Builds the manual's example and each release's program against the library installed in PREFIX, and runs them.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
cmake=$1 compiler=$2 prefix=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

build() {
  "$cmake" -S "$root/$1" -B "$2" -G Ninja -DCMAKE_MAKE_PROGRAM="${cmake%/*}/ninja" -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_PREFIX_PATH="$prefix"
  "$cmake" --build "$2"
}

build docs/example example
survey() { printf 'ncols 3\nnrows 1\nxllcorner %s\nyllcorner 0\ncellsize 10\n%s\n' "$1" "$2"; }
survey 0 '7 20 36' >new.asc
survey 10 '19.5 30 99' >old.asc
example/change new.asc old.asc 1 change.tif | grep -Fx '1 cells changed, by 6 on average'
test -s change.tif

build tests/packaging/released released
released/released-program | grep -Fx 'sum 33, mean 7, steps 1, warnings 0, valid 10, colour 0'
released/program-0.2 | diff - "$root/tests/commands/released/0.2/program.cpp.txt"
