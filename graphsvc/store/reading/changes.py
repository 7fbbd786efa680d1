"""What began and what ended in a period, oldest first."""

from collections.abc import Callable
from typing import NamedTuple

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.model.ends import End
from graphsvc.model.order import instant_of, sortable
from graphsvc.model.times import Instant
from graphsvc.store.database import Reader, Row
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import believed, end, scope, standing
from graphsvc.store.writing.spans import first_reason


class Event(NamedTuple):
    position: str
    item: Episode | Fact
    end: End | None = None  # None where the item began
    reason: str | None = None


class _Kind(NamedTuple):
    pattern: str
    label: str
    shape: Callable[[str, View], str]
    decode: Callable[[Row], Episode | Fact]


_KINDS = (
    _Kind("(x:Episodic {group_id: group})", "Episodic", episode_shape, to_episode),
    _Kind("()-[x:RELATES_TO {group_id: group}]->()", "RELATES_TO", fact_shape, to_fact),
)
# At one instant, what ends is listed before what begins.
_ENDED, _BEGAN = "0", "1"


def events(
    reader: Reader, view: View, since: Instant, until: Instant, after: str | None, limit: int
) -> list[Event]:
    """One more than the limit. Items that never held, such as a bare "left in 2023", are not listed."""
    bounds = _bounds(after or sortable(since), until) | {"limit": limit + 1}
    found = []
    for kind in _KINDS:
        for row in reader.read(_began(kind, view), **bounds, **scope(view)):
            item = row["item"]
            found.append(Event(sortable(item["from_us"]) + _BEGAN + item["order"], kind.decode(item)))
        for row in reader.read(_ended(kind, view), **bounds, **scope(view)):
            item = row["item"]
            cause = End(item["end"], row["rule"], row["cause"])
            position = sortable(cause.at) + _ENDED + item["order"]
            found.append(Event(position, kind.decode(item), cause, row["reason"]))
    return sorted(found, key=lambda event: event.position)[: limit + 1]


def count_events(reader: Reader, view: View, since: Instant, until: Instant) -> int:
    matches = [match(kind, view) for kind in _KINDS for match in (_beginning, _ending)]
    parameters = _bounds(sortable(since), until) | scope(view)
    queries = (f"UNWIND $groups AS group {match} RETURN count(x) AS events" for match in matches)
    return sum(reader.read(query, **parameters)[0]["events"] for query in queries)


def _bounds(after: str, until: Instant) -> Row:
    at, phase, order = instant_of(after), after[16:17], after[17:]
    return {
        "began_after": order if phase == _BEGAN else sortable(at),
        "began_before": sortable(until),
        "ended_from": at,
        "ended_after": order if phase == _ENDED else "~" if phase else "",
        "until": until,
    }


def _beginning(kind: _Kind, view: View) -> str:
    return f"""MATCH {kind.pattern} USING INDEX x:{kind.label}(group_id, order)
        WHERE x.order > $began_after AND x.order < $began_before
            AND {standing("x")} AND {end("x", view)} > x.from_us"""


def _began(kind: _Kind, view: View) -> str:
    return f"""UNWIND $groups AS group CALL (group) {{
            {_beginning(kind, view)} RETURN x ORDER BY x.group_id, x.order LIMIT $limit
        }}
        WITH x ORDER BY x.order LIMIT $limit RETURN {kind.shape("x", view)} AS item"""


def _ending(kind: _Kind, view: View) -> str:
    # An end that has moved since `known_at` can be anywhere in the index of items that ever ended.
    indexed = (
        "x.ended_us IS NOT NULL" if view.is_past else "x.ended_us >= $ended_from AND x.ended_us < $until"
    )
    return f"""MATCH {kind.pattern} USING INDEX x:{kind.label}(group_id, ended_us)
        WHERE {indexed} AND {standing("x")}
        WITH x, {end("x", view)} AS at
        WHERE at > x.from_us AND at < $until
            AND (at > $ended_from OR at = $ended_from AND x.order > $ended_after)"""


def _ended(kind: _Kind, view: View) -> str:
    return f"""UNWIND $groups AS group {_ending(kind, view)}
        WITH x, at ORDER BY at, x.order LIMIT $limit
        OPTIONAL MATCH (cause:Episodic {{uuid: {believed("x", "end_causes", view)}}})
        USING INDEX cause:Episodic(uuid) WHERE cause.group_id = x.group_id
        RETURN {kind.shape("x", view)} AS item, {believed("x", "end_rules", view)} AS rule,
            coalesce(cause.uuid, '') AS cause, {first_reason("cause")} AS reason"""
