"""The wheel's `diptych` command."""

import os
import signal
import sys
from pathlib import Path

from ._cuda import library_folders


def main() -> None:
    program = Path(__file__).parent / "bin/diptych"
    if not program.exists():
        sys.exit("diptych: this copy of the package holds no command. Run `diptych` itself.")
    search = [*filter(None, [os.environ.get("LD_LIBRARY_PATH")]), *map(str, library_folders())]
    # Python ignores these, and a program that it starts would too.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(program, [str(program), *sys.argv[1:]], {**os.environ, "LD_LIBRARY_PATH": ":".join(search)})


if __name__ == "__main__":
    main()
