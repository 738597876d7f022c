#!/usr/bin/env python3
"""Makes a build into a folder that runs anywhere, with its libraries, their data and their licences."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
# What is loaded by name at run time, relative to the environment.
PLUGINS = [
    "lib/libcufft.so.[0-9][0-9]",
    "lib/libnvjpeg.so.[0-9][0-9]",
    # NVIDIA's OpenGL asks for these three.
    "lib/libXext.so.6",
    "lib/libxcb-dri3.so.0",
    "lib/libxcb-present.so.0",
    *(
        f"lib/qt6/plugins/{pattern}.so"
        for pattern in (
            "iconengines/*",
            "imageformats/libqjpeg",
            "imageformats/libqsvg",
            "platforminputcontexts/*",
            "platforms/libqoffscreen",
            "platforms/libqwayland",
            "platforms/libqxcb",
            "platformthemes/*",
            "wayland-decoration-client/*",
            "wayland-graphics-integration-client/libqt-plugin-wayland-egl",
            "wayland-shell-integration/libxdg-shell",
            "xcbglintegrations/*",
        )
    ),
]
DATA = ["fonts/DejaVuSans.ttf", "fonts/Ubuntu-[RMB].ttf", "share/gdal/*", "share/proj/proj.*", "share/X11/locale/**/*"]
# Relative to `share`, where a desktop and a shell look for them.
SHARED = [
    "applications/diptych.desktop",
    "bash-completion/completions/diptych",
    "icons/hicolor/scalable/apps/diptych.svg",
    "man/man1/diptych.1",
    "mime/packages/diptych.xml",
]


def libraries_of(programs: list[Path], environment: Path) -> set[Path]:
    """Those in the environment; the rest are the C library's."""
    listing = subprocess.check_output(["ldd", *programs], text=True)
    found = (Path(os.path.normpath(path)) for path in re.findall(r"=> (/.+) \(0x", listing))
    return {path for path in found if path.is_relative_to(environment)}


def copy_licences(files: set[Path], environment: Path, folder: Path) -> None:
    used = {str(path.resolve().relative_to(environment.resolve())) for path in files}
    lines = []
    for record in sorted((environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if used.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package.get('license')}\n")
        texts = Path(package.get("extracted_package_dir", ""), "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README.txt").write_text("".join(lines))


def make_bundle(build: Path, environment: Path, bundle: Path) -> None:
    cmake, strip = environment / "bin/cmake", environment / "bin/x86_64-conda-linux-gnu-strip"
    subprocess.run([cmake, "--install", build, "--prefix", bundle, "--strip"], check=True, stdout=subprocess.DEVNULL)
    plugins = [path for pattern in PLUGINS for path in environment.glob(pattern)]
    own = [*(build / "bin").glob("diptych*"), build / "lib/libdiptych.so"]
    libraries = {*plugins, *libraries_of([*plugins, *own], environment)}
    data = {path for pattern in DATA for path in environment.glob(pattern) if path.is_file()}
    for path in libraries | data:
        place = path.relative_to(environment)
        (bundle / place).parent.mkdir(parents=True, exist_ok=True)
        # NVIDIA's licence allows its libraries to be passed on unchanged only.
        if path in libraries and not path.name.startswith(("libcufft", "libnvjpeg")):
            subprocess.run([strip, "--strip-unneeded", "-o", bundle / place, path], check=True, capture_output=True)
        else:
            shutil.copy(path, bundle / place)
    shutil.copytree(environment / "share/X11/xkb", bundle / "share/X11/xkb")
    keyboards = environment / "share/X11/xkb/rules/evdev"
    copy_licences({*libraries, *data, keyboards}, environment, bundle / "share/licences")
    shutil.copy(HERE / "fonts.conf", bundle / "fonts")
    shutil.copy(HERE / "launcher.sh", bundle / "diptych")


def point_cmake_at(bundle: Path) -> None:
    """CMake looks in a prefix's `lib/diptych/cmake`, but no deeper."""
    (bundle / "cmake").mkdir()
    for name in ("DiptychConfig.cmake", "DiptychConfigVersion.cmake"):
        (bundle / "cmake" / name).write_text(f'include("${{CMAKE_CURRENT_LIST_DIR}}/../lib/cmake/Diptych/{name}")\n')


def desktop_entry(text: str, program: Path) -> str:
    """Names the program in full, since a desktop's PATH is not the shell's."""
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(program)).replace("\\", "\\\\").replace("%", "%%")
    return text.replace("Exec=diptych", f'Exec="{quoted}"')


def install(build: Path, environment: Path, prefix: Path) -> None:
    """An earlier installation is replaced only once the new one is complete."""
    home, program = prefix / "lib/diptych", prefix / "bin/diptych"
    if home.exists() and not (home / "bin/diptych-window").exists():
        sys.exit(f"{home} exists and is not an installed Diptych. Choose another prefix.")
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".diptych", dir=home.parent) as staging:
        make_bundle(build, environment, Path(staging, "new"))
        point_cmake_at(Path(staging, "new"))
        if home.exists():
            home.rename(Path(staging, "old"))
        Path(staging, "new").rename(home)

    program.parent.mkdir(exist_ok=True)
    program.unlink(missing_ok=True)
    program.symlink_to(os.path.relpath((home / "diptych").resolve(), program.parent.resolve()))
    for name in SHARED:
        text, target = (home / "share" / name).read_text("utf-8"), prefix / "share" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(desktop_entry(text, program) if name.endswith(".desktop") else text, "utf-8")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, prefix / "share" / folder], check=False, capture_output=True)
    print(f"Installed {program}")


def archive(build: Path, environment: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as staging:
        name, partial = target.name.removesuffix(".tar.gz"), Path(staging, "archive")
        make_bundle(build, environment, Path(staging, name))
        subprocess.run(["tar", "--owner=0", "--group=0", "-czf", partial, "-C", staging, name], check=True)
        partial.rename(target)
    print(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["install", "archive"])
    parser.add_argument("target", type=Path, help="the prefix, or the .tar.gz")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--environment", type=Path, required=True)
    given = parser.parse_args()
    try:
        action = install if given.action == "install" else archive
        action(given.build, given.environment.absolute(), given.target.absolute())
    except OSError as error:
        sys.exit(f"'{error.filename}' cannot be used: {error.strerror}.")


if __name__ == "__main__":
    main()
