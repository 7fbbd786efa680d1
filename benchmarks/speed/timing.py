"""Timing several things in turn, so that whatever slows the machine slows them all."""

import time
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

Call = Callable[[], object]


class Times(list[float]):
    """In milliseconds."""

    @property
    def p50(self) -> float:
        return float(np.percentile(self, 50))

    @property
    def p95(self) -> float:
        return float(np.percentile(self, 95))


class Row(NamedTuple):
    """One line of the table: `measured / against`, and the bound that it should keep, if it has one."""

    name: str
    measured: float
    against: float
    side: Literal["at most", "at least"] | None = None
    bound: float = 0
    unit: str = "ms"

    def __str__(self) -> str:
        ratio = self.measured / self.against
        is_met = ratio <= self.bound if self.side == "at most" else ratio >= self.bound
        target = f"{self.side} {self.bound:g} | {'met' if is_met else '**missed**'}" if self.side else "|"
        figures = " / ".join(f"{n:,.{int(n < 100)}f}" for n in (self.measured, self.against))
        return f"| {self.name} | {figures} {self.unit} | {ratio:.{3 if ratio < 1 else 2}f} | {target} |"


def timed(call: Call) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def in_turn(calls: Mapping[str, tuple[Call, int]], rounds: int, warm_up: int) -> dict[str, Times]:
    """Each round makes every call the given number of times. The first rounds are for the JIT compilers."""
    times = {name: Times() for name in calls}
    for number in range(-warm_up, rounds):
        for name, (call, repeats) in calls.items():
            taken = [timed(call) for _ in range(repeats)]
            if number >= 0:
                times[name] += taken
    return times
