#!/usr/bin/env python3
"""Runs Diptych's benchmarks beside each peer that is installed, checks that the outputs agree, and prints a table."""

import argparse
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import chart
import growth
import jobs
import peers
import sliders
from rows import Measured, Row, Workload

# The bytes that a workload must read and write, in GiB, to set its time against a plain copy's.
TRAFFIC_GIB = {
    "gpu/slope": 2,
    "gpu/aspect": 2,
    "gpu/hillshade": 1.25,
    "gpu/formula": 0.75,
    "gpu/rotate": 1,
    "gpu/elastic": 240 * 240 * 155 * 8 / 2**30,
    "gpu/pictures": 256 * 224 * 224 * 15 / 2**30,
    "cpu/slope": 0.5,
    "cpu/formula": 0.75,
    "cpu/rotate": 0.125,
}


def run_engine(programs: Path, folder: Path, pattern: str) -> dict[str, Workload]:
    """Times our side, which leaves each workload's input and output in the folder."""
    command = [str(programs / "engine-benchmarks"), "--benchmark_format=json", f"--benchmark_filter={pattern}"]
    environment = {**os.environ, "DIPTYCH_BENCH_FILES": str(folder)}
    report = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    workloads = {}
    for entry in json.loads(report or "{}").get("benchmarks", []):
        name = "/".join(entry["name"].split("/")[:2])
        if entry.get("skipped"):
            print(f"{name}: skipped, {entry['skip_message']}", file=sys.stderr)
            continue
        apart = ", ".join(f"{key[:-3]} {entry[key]:.3g} ms" for key in sorted(entry) if key.endswith("_ms"))
        print(f"{name}: {entry['real_time']:.3g} ms in all; {apart}", file=sys.stderr)
        workloads[name] = Workload(name, entry["real_time"], folder, programs)
    return workloads


def kernel_rows(workloads: dict[str, Workload]) -> Iterator[Row]:
    for name, workload in workloads.items():
        if name.endswith("/copy"):
            continue
        copy = workloads.get(f"{name[:3]}/copy")
        share = TRAFFIC_GIB[name] / 2 * copy.milliseconds / workload.milliseconds if copy and name in TRAFFIC_GIB else 0
        measured = list(peers.measure(workload))
        if copy and re.search("gpu/(slope|aspect|hillshade)", name):
            measured.append(Measured("copy of 1 GiB", copy.milliseconds))
        for peer in measured or [Measured("none installed", 0)]:
            yield Row(name, workload.milliseconds, peer.name, peer.milliseconds, peer.difference, peer.agrees, share)


def with_pictures_by_the_loader(rows: list[Row]) -> list[Row]:
    """Users get `gpu/pictures` from the loader, which plans on all cores, so its time is the one for those peers."""
    loaded = next((row for row in rows if row.workload == "loader/pictures"), None)
    if loaded is None:
        return rows
    return [
        replace(row, workload=loaded.workload, milliseconds=loaded.milliseconds, share=0)
        if row.workload == "gpu/pictures"
        else row
        for row in rows
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default=".", help="a regular expression for the workloads' names")
    parser.add_argument("--programs", type=Path, required=True, help="the folder of the built programs")
    parser.add_argument("--scratch", type=Path, help="a folder with room for 15 GB; memory-backed is best")
    parser.add_argument("--chart", type=Path, help="an SVG file for the ratios to the quickest peers")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=arguments.scratch) as name:
        workloads = run_engine(arguments.programs, Path(name), f"copy|{arguments.pattern}")
        rows = [*kernel_rows(workloads)]
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as name:
        rows += jobs.measure(arguments.programs, Path(name), arguments.pattern)
        rows += growth.measure(arguments.programs, Path(name), arguments.pattern)
        if sys.version_info >= (3, 12) and importlib.util.find_spec("diptych"):
            import training

            rows += training.measure(Path(name), arguments.pattern)
        rows += sliders.measure(arguments.programs, Path(name), arguments.pattern)
    rows = with_pictures_by_the_loader(rows)
    print(Row.HEADING, *rows, sep="\n")
    if arguments.chart:
        arguments.chart.write_text(chart.svg_of(rows, "Diptych's speed, as a multiple of the quickest peer's"))
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
