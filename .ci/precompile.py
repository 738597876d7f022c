"""Precompiles each target's common headers for Clang, which finds them beside GCC's. It saves clang-tidy much parsing."""

import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def precompile(command: str) -> None:
    words = shlex.split(command)
    end = words.index("-include")
    header = words[end + 1]
    # Under the name of the build's compiler, Clang takes the same target and library as clang-tidy does.
    options = ["--no-default-config", "-w", "-fpch-instantiate-templates", header, "-o", f"{header}.pch"]
    subprocess.run([*words[:end], *options], executable="clang", check=True)


entries = json.loads(Path("build/compile_commands.json").read_text())
commands = [entry["command"] for entry in entries if entry["file"].endswith("cmake_pch.hxx.cxx")]
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(precompile, commands))
