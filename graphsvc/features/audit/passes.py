"""One pass over a whole group: its turn, its facts on disk, and telling how far it is."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TypeVar

from graphsvc.access.views import View
from graphsvc.contract.audit import Progress
from graphsvc.core.caller import Caller
from graphsvc.core.turns import Turns
from graphsvc.features.audit.edge_file import EdgeFile
from graphsvc.store.groups import group_counts
from graphsvc.store.reading.edges import all_edges

OnProgress = Callable[[Progress], object]
_Item = TypeVar("_Item")
_TURNS = Turns("audits and overviews", 2, each=1)
# A pass over fewer is over in a moment, and so never waits behind a long one.
_FACTS_FOR_A_TURN = 5_000
_TELLING_SECONDS = 0.25


class Steps:
    def __init__(self, carry_on: Callable[[], None] = lambda: None, tell: OnProgress | None = None) -> None:
        self._carry_on, self._tell = carry_on, tell

    def through(
        self, items: Iterable[_Item], stage: str, total: int, size: Callable[[_Item], int] = lambda _: 1
    ) -> Iterator[_Item]:
        done, told = 0, -math.inf
        for item in items:
            if time.monotonic() - told > _TELLING_SECONDS:
                told = time.monotonic()
                self._carry_on()
                if self._tell:
                    self._tell(Progress(stage=stage, done=done, total=max(done, total)))
            yield item
            done += size(item)


@contextmanager
def passing_over(
    caller: Caller, view: View, tell: OnProgress | None = None
) -> Iterator[tuple[EdgeFile, Steps]]:
    """Of a view's one group."""
    facts = sum(facts or 0 for _, facts in group_counts(caller.database, view).values())
    steps = Steps(caller.carry_on, tell)
    with ExitStack() as stack:
        if facts > _FACTS_FOR_A_TURN:
            stack.callback(_TURNS.take(caller, math.inf))
        with closing(all_edges(caller.database, view)) as edges:
            file = stack.enter_context(closing(EdgeFile(steps.through(edges, "Reading facts", facts))))
        yield file, steps
