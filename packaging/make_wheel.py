#!/usr/bin/env python3
"""Makes a build into a wheel, with the command and all the libraries that it and the module need."""

import argparse
import base64
import hashlib
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bundle import copy_licences, libraries_of

ROOT = Path(__file__).parent.parent
TAG = "cp312-abi3-manylinux_2_34_x86_64"
DATA = ["fonts/Ubuntu-R.ttf", "share/proj/proj.*"]
# A process can have only one unwinder of exceptions.
SYSTEMS = ["libgcc_s.so.1", "libc.so.6", "libm.so.6"]


def symbols_of(library: Path, environment: Path) -> set[str]:
    nm = environment / "bin/x86_64-conda-linux-gnu-nm"
    lines = subprocess.check_output([nm, "-D", "--defined-only", library], text=True).splitlines()
    return {name.partition("@")[0] for _, kind, name in map(str.split, lines) if kind != "A"}


def add_programs(build: Path, environment: Path, package: Path) -> set[Path]:
    """The libraries get names of their own, and so do their symbols: other wheels bring other builds of the same."""
    command, module = build / "bin/diptych", build / "python/diptych/_core.abi3.so"
    libraries = {path for path in libraries_of([command], environment) if path.name not in SYSTEMS}
    names = {path.name: path.name.replace("lib", "libdiptych-", 1) for path in libraries}
    names["libdiptych-gdal.so"] = next(new for new in names.values() if "gdal" in new)
    sysroot = environment / "x86_64-conda-linux-gnu/sysroot/lib64"
    shared = (
        symbols_of(environment / "lib" / name if "gcc" in name else sysroot / name, environment) for name in SYSTEMS
    )
    symbols = set().union(*(symbols_of(path, environment) for path in libraries)).difference(*shared)
    renaming = package.parent / "symbols"
    renaming.write_text("".join(f"{name} {name}.diptych\n" for name in symbols))

    def add(source: Path, place: str, search: str) -> None:
        target = package / place
        target.parent.mkdir(exist_ok=True)
        subprocess.run([environment / "bin/x86_64-conda-linux-gnu-strip", "-s", "-o", target, source], check=True)
        needed = [word for pair in names.items() for word in ("--replace-needed", *pair)]
        edits = [needed, ["--force-rpath", "--set-rpath", search], ["--rename-dynamic-symbols", str(renaming)]]
        for edit in edits + ([["--set-soname", target.name]] if source in libraries else []):
            subprocess.run([environment / "bin/patchelf", *edit, target], check=True)

    files = [(path, f"lib/{names[path.name]}", "$ORIGIN") for path in libraries]
    files += [(module, module.name, "$ORIGIN/lib"), (command, "bin/diptych", "$ORIGIN/../lib")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda file: add(*file), files))
    renaming.unlink()
    return libraries


def add_metadata(folder: Path, version: str) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [("Metadata-Version", "2.1"), ("Name", project["name"]), ("Version", version)]
    fields += [("Summary", project["description"]), ("Requires-Python", project["requires-python"])]
    fields += [("Requires-Dist", need) for need in project["dependencies"]]
    for extra, needs in project["optional-dependencies"].items():
        fields += [("Provides-Extra", extra), *(("Requires-Dist", f'{need}; extra == "{extra}"') for need in needs)]
    (folder / "METADATA").write_text("".join(f"{name}: {value}\n" for name, value in fields))
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: diptych\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    scripts = "".join(f"{name} = {function}\n" for name, function in project["scripts"].items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")


def pack(tree: Path, record: str, target: Path) -> None:
    lines = [f"{record},,\n"]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for path in sorted(path for path in tree.rglob("*") if path.is_file()):
            digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).rstrip(b"=").decode()
            lines.append(f'"{path.relative_to(tree)}",sha256={digest},{path.stat().st_size}\n')
            wheel.write(path, path.relative_to(tree))
        wheel.writestr(record, "".join(lines))


def make_wheel(build: Path, environment: Path, folder: Path) -> Path:
    version = subprocess.check_output([build / "bin/diptych", "--version"], text=True).split()[1]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        tree = Path(staging, "tree")
        package, information = tree / "diptych", tree / f"diptych-{version}.dist-info"
        shutil.copytree(ROOT / "app/python/diptych", package, ignore=shutil.ignore_patterns("__pycache__"))
        libraries = add_programs(build, environment, package)
        data = {path for pattern in DATA for path in environment.glob(pattern)}
        for path in data:
            (package / path.relative_to(environment)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, package / path.relative_to(environment))
        copy_licences(libraries | data, environment, information / "licenses")
        add_metadata(information, version)
        pack(tree, f"{information.name}/RECORD", Path(staging, "wheel"))
        return Path(staging, "wheel").rename(folder / f"diptych-{version}-{TAG}.whl")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--environment", type=Path, required=True)
    given = parser.parse_args()
    print(make_wheel(given.build.absolute(), given.environment.absolute(), given.folder.absolute()))
