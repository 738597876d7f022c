#!/usr/bin/env bash
# Usage: architectures_test.sh CMAKE
# Checks what is compiled for the cards that a stand-in for nvidia-smi reports.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
cmake=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cat >"$scratch/show.cmake" <<CMAKE
cmake_minimum_required(VERSION 3.25)
include("$root/packaging/cuda_architectures.cmake")
message("\${CMAKE_CUDA_ARCHITECTURES}")
CMAKE

expect() {
  printf '#!/bin/sh\nprintf "%s"\n' "$1" >"$scratch/nvidia-smi"
  chmod +x "$scratch/nvidia-smi"
  diff <(echo "$2") <(PATH=$scratch "$cmake" -P "$scratch/show.cmake" 2>&1)
}

expect '8.6\n8.6\n12.0\n' '86-real;120-real;75-virtual'
expect '6.1\n8.9\n' '89-real;75-virtual'
expect '7.0\n' '90-real;75-virtual'
expect '99.0\n' '90-real;75-virtual'
expect 'Field compute_cap is not a valid field to query.\n' '90-real;75-virtual'
expect '' '90-real;75-virtual'
