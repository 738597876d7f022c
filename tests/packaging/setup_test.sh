#!/usr/bin/env bash
# Runs `./run setup` with a stand-in for the installer, which refuses what the real one does.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Line $LINENO failed."' ERR
export DIPTYCH_ENV=$scratch/env PATH=$scratch:$PATH

cat >"$scratch/micromamba" <<'INSTALLER'
#!/usr/bin/env bash
refuse() {
  [[ $arguments == *--quiet* ]] || echo "$1" >&2
  exit 1
}
arguments=$*
echo "$1" >>"$DIPTYCH_ENV.calls"
[[ ${CONDA_OVERRIDE_CUDA-13} == 13* ]] || refuse "cuda-version needs __cuda >=13"
[[ $1 == install || ! -e $DIPTYCH_ENV ]] || refuse "the prefix exists"
[[ $1 == env || -e $DIPTYCH_ENV/conda-meta/history ]] || refuse "the prefix is no environment"
mkdir -p "$DIPTYCH_ENV/conda-meta"
touch "$DIPTYCH_ENV/conda-meta/history"
[[ -z ${FAILURE-} ]] || { touch "$DIPTYCH_ENV/half"; refuse "$FAILURE"; }
sleep 0.2
touch "$DIPTYCH_ENV/complete"
INSTALLER
chmod +x "$scratch/micromamba"
afresh() { rm -rf "$DIPTYCH_ENV" "$DIPTYCH_ENV.calls"; }

echo "An old driver"
CONDA_OVERRIDE_CUDA=12.4 "$root/run" setup
test -e "$DIPTYCH_ENV/complete"

echo "Two first runs at once"
afresh
"$root/run" setup &
"$root/run" setup
wait $!
test "$(cat "$DIPTYCH_ENV.calls")" = env

echo "A failure is shown, and what it left is made again"
afresh
if FAILURE="no space left" "$root/run" setup 2>"$scratch/said"; then false; fi
grep "no space left" "$scratch/said"
"$root/run" setup
test -e "$DIPTYCH_ENV/complete"
test ! -e "$DIPTYCH_ENV/half"

echo "A folder that was there keeps its files"
afresh
mkdir "$DIPTYCH_ENV"
touch "$DIPTYCH_ENV/mine"
if FAILURE="no network" "$root/run" setup; then false; fi
"$root/run" setup
test -e "$DIPTYCH_ENV/complete"
test -e "$DIPTYCH_ENV/mine"
