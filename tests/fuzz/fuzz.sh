#!/usr/bin/env bash
# Usage: tests/fuzz/fuzz.sh [SECONDS [PARSER...]]
# Fuzzes each parser in turn. The corpus grows in build/fuzz, and an input that finds a fault is saved there.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1-60}
parsers=("${@:2}")
"$root/run" build diptych fuzz-parsers

mkdir -p "$root/build/fuzz"
cd "$root/build/fuzz"
cp -r "$root"/tests/fuzz/seeds/* .
for extension in asc mha nii npy nrrd tif; do
  mkdir -p $extension
  depth=$([[ $extension == asc ]] && echo 1 || echo 2)
  ../bin/diptych apply sample:head crop "size=3,2,$depth" -o "$extension/head.$extension" --overwrite 2>/dev/null
done
mkdir -p tags tar
cp dicom/elements.bin tags
tar -cf tar/shard.tar --blocking-factor 1 -C "$root/tests/fuzz/seeds/yolo" --transform 's/box.txt/a.jpg/' box.txt

[[ ${#parsers[@]} -gt 0 ]] || mapfile -t parsers < <(find . -mindepth 1 -maxdepth 1 -type d ! -name '.*' -printf '%P\n' | sort)
export LSAN_OPTIONS=suppressions=$root/tests/support/library_leaks.txt:print_suppressions=0
status=0
for parser in "${parsers[@]}"; do
  DIPTYCH_PARSER=$parser ../bin/fuzz-parsers "$parser" -max_total_time="$seconds" -max_len=4096 -timeout=10 \
    -close_fd_mask=3 -artifact_prefix="$parser-" 2>"$parser.log" || status=1
  echo "$parser: $(tail -n 1 "$parser.log")"
done
exit $status
