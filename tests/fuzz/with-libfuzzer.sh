#!/bin/sh
# Runs a command of GCC's with the Clang beside it, since libFuzzer is Clang's alone.
tools=$(dirname "$1")
shift
exec "$tools/clang" --driver-mode=g++ "$@" -w -g1 -D_GLIBCXX_ASSERTIONS \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
