"""What began and what ended between two dates, and why."""

from graphsvc.contract.episodes import Episode
from graphsvc.contract.queries import Period
from graphsvc.contract.reading import Change, Changes
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import in_one_state
from graphsvc.core.paging import Cursor, page_of
from graphsvc.features.reading.misses import empty_period
from graphsvc.model.ends import WHY
from graphsvc.model.times import EARLIEST, from_microseconds, to_microseconds
from graphsvc.store.reading.changes import Event, count_events, events


@in_one_state
def list_changes(caller: Caller, query: Period) -> Changes:
    cursor = Cursor.of(query)
    view = caller.view(cursor.moment(query))
    since = to_microseconds(query.since) if query.since else EARLIEST
    until = to_microseconds(query.until) if query.until else to_microseconds(view.as_of) + 1
    found = events(caller.database, view, since, until, cursor.timed_position(), query.limit)
    page, following = page_of([(event.position, event) for event in found], query.limit, view)
    answered = echo(view)
    answered["warnings"] += empty_period(query)
    total = count_events(caller.database, view, since, until) if query.count else None
    return Changes(**answered, changes=list(map(_change, page)), total=total, next_cursor=following)


def _change(event: Event) -> Change:
    item, end = event.item, event.end
    episode, fact = (item, None) if isinstance(item, Episode) else (None, item)
    if end is None:
        return Change(at=item.valid_at, change="began", episode=episode, fact=fact)
    return Change(
        at=from_microseconds(end.at),
        change="ended",
        episode=episode,
        fact=fact,
        rule=end.rule,
        why=WHY[end.rule],
        cause_id=end.cause or None,
        reason=event.reason,
    )
