"""Timing several things in turn, so that whatever slows the machine slows them all."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

Call = Callable[[], object]

SAMPLES = 100
_ROUNDS = 10
# Warming goes on in spells, until the quickest has not been beaten by this share for so many of them,
# and for as many as it took to reach it.
_SPELL_SECONDS, _SPELL_CALLS = 2, 3
_STEADY_SPELLS, _GAIN = 4, 0.03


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
        figures = " / ".join(
            f"{n:,.{3 if n < 1 else 2 if n < 10 else int(n < 100)}f}" for n in (self.measured, self.against)
        )
        return f"| {self.name} | {figures} {self.unit} | {ratio:.{3 if ratio < 1 else 2}f} | {target} |"


def timed(call: Call) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def warm_until_steady(name: str, call: Call) -> None:
    """One rule for every side. Java goes on compiling for thousands of calls."""
    quickest, steady, spells, calls = float("inf"), 0, 0, 0
    while steady < max(_STEADY_SPELLS, spells / 2):
        spell = Times()
        while len(spell) < _SPELL_CALLS or sum(spell) < 1000 * _SPELL_SECONDS:
            spell.append(timed(call))
        spells, calls = spells + 1, calls + len(spell)
        quickest, steady = (spell.p50, 0) if spell.p50 < (1 - _GAIN) * quickest else (quickest, steady + 1)
    print(f"{name}: steady at {spell.p50:.1f} ms after {calls:,} calls", file=sys.stderr)


def in_turn(calls: Mapping[str, Call], samples: Mapping[str, int], rounds: int = _ROUNDS) -> dict[str, Times]:
    """Each round takes its share of every call's samples."""
    times = {name: Times() for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            times[name] += [timed(call) for _ in range(samples[name] // rounds)]
    return times


def warm_in_turn(calls: Mapping[str, Call], fewer: Mapping[str, int] | None = None) -> dict[str, Times]:
    for name, call in calls.items():
        warm_until_steady(name, call)
    return in_turn(calls, {**dict.fromkeys(calls, SAMPLES), **(fewer or {})})


def compared(name: str, theirs: Times, ours: Times, at_least: float = 0) -> list[Row]:
    """The target is for the medians."""
    return [
        Row(f"{name}, p50", theirs.p50, ours.p50, "at least" if at_least else None, at_least),
        Row(f"{name}, p95", theirs.p95, ours.p95),
    ]
