"""Figures beside their targets, as Markdown."""

import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.sizes import Sizes


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {' | '.join((self.measure, self.ours, self.peer, self.ratio, self.target, verdict))} |"


Part = Callable[[Sizes], Iterator[Row]]
"""The first line of its docstring heads its table."""


def median(samples: Sequence[float]) -> float:
    return float(np.median(samples))


def p95(samples: Sequence[float]) -> float:
    return float(np.percentile(samples, 95))


STATISTICS = (median, p95)


def amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def within(limit: float, measure: str, ours: float, peer_name: str, peer: float, unit: str = "ms") -> Row:
    ratio, beside = ours / peer, f"{peer_name} {amount(peer, unit)}"
    return Row(measure, amount(ours, unit), beside, f"{ratio:.2f}×", f"within {limit:g}×", ratio <= limit)


def faster(factor: float, measure: str, ours: float, peer_name: str, peer: float, unit: str = "ms") -> Row:
    ratio, beside = peer / ours, f"{peer_name} {amount(peer, unit)}"
    return Row(measure, amount(ours, unit), beside, f"{ratio:.2f}× faster", f"{factor:g}× faster", ratio >= factor)


def under(limit: float, measure: str, ours: float, unit: str) -> Row:
    return Row(measure, amount(ours, unit), target=f"under {amount(limit, unit)}", met=ours < limit)


def none_of(total: int, measure: str, count: int) -> Row:
    return Row(measure, f"{count} of {total}", target="none", met=total > 0 and count == 0)


def print_part(name: str, part: Part, sizes: Sizes) -> bool:
    """Whether the part finished. One that fails keeps the rows that it has, and does not stop the others."""
    print(f"\n### {name}\n\n{(part.__doc__ or '').splitlines()[0]}\n")
    print("| Measure | Ours | Peer | Ratio | Target | Result |\n|---|--:|--:|--:|---|---|", flush=True)
    start = time.perf_counter()
    try:
        for row in part(sizes):
            print(row, flush=True)
    except Exception as error:
        print(f"\n**Did not finish:** {type(error).__name__}", flush=True)
        traceback.print_exc()
        return False
    print(f"\nTook {time.perf_counter() - start:.0f} s.", flush=True)
    return True
