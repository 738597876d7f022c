import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parents[1] / "commands/released").glob("*/program.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.parent.name)
def test_a_program_for_a_release_prints_what_it_did(program):
    assert subprocess.check_output([sys.executable, program], text=True) == Path(f"{program}.txt").read_text()
