"""Likely reasons why a query found nothing."""

from collections.abc import Iterable
from itertools import groupby

from graphsvc.access.views import View
from graphsvc.model.limits import NAME_CHARACTERS
from graphsvc.model.times import format_time
from graphsvc.store.database import Reader
from graphsvc.store.reading.near_misses import stored_names

_MOST_TEXTS = 10


def misses(reader: Reader, view: View, values: Iterable[object], *, sees_history: bool) -> list[str]:
    """`values` are the query's literals and parameters."""
    flat = (each for value in values for each in (value if isinstance(value, list) else [value]))
    texts = list(dict.fromkeys(v for v in flat if isinstance(v, str) and 0 < len(v) <= NAME_CHARACTERS))
    found = stored_names(reader, view, texts[:_MOST_TEXTS]) if texts else []
    hints = []
    for asked, same in groupby(found, key=lambda name: name.asked):
        names = list(same)
        if all(name.spelling != asked for name in names):
            hints.append(f"{asked!r} is stored as {names[0].spelling!r}, and Cypher compares text exactly.")
        if not (sees_history or any(name.is_visible for name in names)):
            date = format_time(view.as_of)
            hints.append(f"Nothing about {asked!r} holds at {date}, but something does at another date.")
    return hints
