"""What the benchmarks measure, and how a comparison is printed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


@dataclass
class Workload:
    """One of our timed workloads, with the arrays that it left behind."""

    name: str
    milliseconds: float
    folder: Path
    programs: Path

    def file(self, suffix: str) -> Path:
        return self.folder / (self.name.replace("/", "-") + suffix)

    def array(self, suffix: str, shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> Array:
        return np.fromfile(self.file(suffix), dtype).reshape(shape)

    def drawn(self, step: str, parameter: str) -> Array:
        """The value that a parameter took for each input."""
        values = []
        for line in self.file(".steps").read_text().splitlines():
            words = line.split()
            setting = next(word for word in words[words.index(step) :] if word.startswith(parameter + "="))
            values.append(float(setting.split("=")[1]))
        return np.array(values)


@dataclass
class Measured:
    name: str
    milliseconds: float
    difference: float | None = None  # Relative L2, unless the peer says otherwise.
    tolerance: float = 1e-4

    @property
    def agrees(self) -> bool:
        return self.difference is None or self.difference <= self.tolerance


def relative_difference(ours: Array, theirs: Array) -> float:
    return float(np.sqrt(np.square(ours - theirs).sum(dtype=np.float64) / np.square(theirs).sum(dtype=np.float64)))


@dataclass
class Row:
    HEADING: ClassVar[str] = (
        "| Workload | Ours, ms | Peer | Peer, ms | Peer / ours | Difference | Share of copy speed |\n"
        "|---|--:|---|--:|--:|--:|--:|"
    )

    workload: str
    milliseconds: float
    peer: str
    peer_milliseconds: float
    difference: float | None = None
    agrees: bool = True
    share: float = 0

    @property
    def ratio(self) -> float:
        return self.peer_milliseconds / self.milliseconds

    def __str__(self) -> str:
        timed = self.peer_milliseconds > 0
        cells = [
            self.workload,
            f"{self.milliseconds:.4g}" if self.milliseconds < 1000 else f"{self.milliseconds:.0f}",
            self.peer,
            f"{self.peer_milliseconds:.5g}" if timed else "",
            f"{self.ratio:.2f}" if timed else "",
            "" if self.difference is None else f"{self.difference:.1e}" + ("" if self.agrees else " DISAGREES"),
            f"{self.share:.0%}" if self.share else "",
        ]
        return "| " + " | ".join(cells) + " |"
