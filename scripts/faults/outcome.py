"""What a run counted, and what went wrong in it."""

from collections import Counter, defaultdict
from statistics import median
from threading import Lock


class Outcome:
    def __init__(self) -> None:
        self.failures: list[str] = []
        self.counts: Counter[str] = Counter()
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._lock = Lock()

    def fail(self, what: str) -> None:
        self.failures.append(what)

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            self.fail(otherwise)

    def count(self, name: str, number: int = 1) -> None:
        with self._lock:
            self.counts[name] += number

    def took(self, name: str, seconds: float) -> None:
        with self._lock:
            self.seconds[name].append(seconds)

    def saw_503(self, seconds: float, has_retry_after: bool) -> None:
        self.took("503", seconds)
        self.require(has_retry_after, "A 503 had no Retry-After.")

    def summary(self) -> str:
        lines = [f"{name:<44}{count:>8,}" for name, count in sorted(self.counts.items())]
        lines += [
            f"{name:<44}{len(times):>8,}   median {median(times):.3f} s, slowest {max(times):.3f} s"
            for name, times in sorted(self.seconds.items())
        ]
        lines += [f"FAILED ({times} times): {what}" for what, times in Counter(self.failures).most_common(30)]
        return "\n".join([*lines, f"{len(self.failures)} failures"])
