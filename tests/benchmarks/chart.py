"""A chart of each workload against the quickest other tool, on a logarithmic axis."""

import math
from html import escape

from rows import Row

# The other peers are yardsticks, such as a plain copy or our own CPU.
TOOLS = ("CuPy", "cupy", "PyTorch", "torch", "DALI", "JAX", "PATATO", "gdaldem", "ITK", "rvt", "RichDEM", "batchgen")
WIDTH, LINE, TOP, LEFT, DECADE = 760, 24, 44, 350, 130
STYLE = "text { font: 13px sans-serif; fill: #24292f } .quiet { fill: #6e7781 } line { stroke: #d0d7de }"


def against_the_quickest(rows: list[Row]) -> list[Row]:
    rivals = sorted((row for row in rows if row.peer.startswith(TOOLS) and row.ratio), key=lambda row: -row.ratio)
    return sorted({row.workload: row for row in rivals}.values(), key=lambda row: -row.ratio)


def svg_of(rows: list[Row], title: str) -> str:
    shown = against_the_quickest(rows)
    bottom = TOP + LINE * len(shown)

    def place(ratio: float) -> float:
        return round(LEFT + DECADE * min(max(math.log10(ratio), -1.3), 2.2), 1)

    def text(x: float, y: float, words: str, attributes: str = "") -> str:
        return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(16, 26, title, 'style="font-weight: bold"')]
    for tick in (1, 3, 10, 30, 100):
        parts.append(f'<line x1="{place(tick)}" x2="{place(tick)}" y1="{TOP}" y2="{bottom}"/>')
        parts.append(text(place(tick), bottom + 18, f"{tick}×", 'class="quiet" text-anchor="middle"'))
    for number, row in enumerate(shown):
        y = TOP + LINE * number
        start, end = sorted((place(1), place(row.ratio)))
        rounded = float(f"{row.ratio:.2g}")
        colour = "#2f6fde" if row.ratio >= 1 else "#d9730d"
        parts.append(text(16, y + 17, row.workload))
        parts.append(f'<rect x="{start}" y="{y + 5}" width="{end - start:.1f}" height="15" fill="{colour}"/>')
        parts.append(text(end + 6, y + 17, f"{rounded:g}× {row.peer}"))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}">'
    return "\n".join([opening, f"<style>{STYLE}</style>", *parts, "</svg>", ""])
