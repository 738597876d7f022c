#!/usr/bin/env bash
# Installs the wheel into a new virtual environment, and runs the module and the command from there.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

wheel=$("$root/run" wheel "$scratch")
# NumPy and rasterio come from the build environment, so that no network is needed.
"$root/run" python -m venv --system-site-packages fresh
installed() { env -i PATH="$scratch/fresh/bin:/usr/bin:/bin" HOME="$scratch" "$@"; }
installed pip install --quiet --no-index "$wheel"

borrowed=$(installed ldd fresh/lib/python3*/site-packages/diptych/{bin/*,*.so} | grep '=>' |
  grep -vE "=> ($scratch|/lib|/usr/lib)" || true)
if [[ -n $borrowed ]]; then
  echo "These come from neither the wheel nor the system: $borrowed"
  exit 1
fi

installed diptych apply sample:terrain slope -o slope.tif
installed diptych gallery sample:photo -o gallery.png
installed python - <<'PYTHON'
import diptych, numpy, rasterio
slope = diptych.Recipe("slope")("sample:terrain")
assert "fresh" in diptych.__file__ and "32626" in diptych.read("slope.tif").crs
assert numpy.array_equal(slope.numpy(), rasterio.open("slope.tif").read(1, masked=True).filled(numpy.nan), equal_nan=True)
PYTHON
