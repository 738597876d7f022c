#!/usr/bin/env bash
# Usage: install_test.sh CMAKE COMPILER
# Installs into a scratch prefix, and runs a job of each kind from there with an empty environment.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/my programs"

"$root/run" install "$prefix"
cd "$scratch"
installed() { env -i PATH=/usr/bin:/bin HOME="$scratch" "$@"; }

borrowed=$(installed ldd "$prefix"/lib/diptych/{bin/*,lib/libdiptych.so} | grep '=>' |
  grep -vE "=> ($prefix|/lib|/usr/lib)" || true)
if [[ -n $borrowed ]]; then
  echo "These come from neither the installation nor the system: $borrowed"
  exit 1
fi

diptych=$prefix/bin/diptych
installed "$diptych" apply sample:terrain hillshade -o shade.tif
installed "$diptych" info shade.tif | grep EPSG:32626
installed "$diptych" apply sample:head rotate z=20 -o head.nii.gz
installed "$diptych" apply sample:photoacoustic select frames=0 backproject -o image.h5
installed xvfb-run -a -s "-screen 0 1280x720x24" "$diptych" view shade.tif --screenshot window.png
test -s window.png

installed "$root/tests/packaging/library_test.sh" "$1" "$2" "$prefix"

grep -F "Exec=\"$diptych\"" "$prefix/share/applications/diptych.desktop"
for file in bash-completion/completions/diptych icons/hicolor/scalable/apps/diptych.svg man/man1/diptych.1 \
  mime/packages/diptych.xml; do
  test -s "$prefix/share/$file"
done
