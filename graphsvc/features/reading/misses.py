"""Why an answer is empty, where something is there at another date."""

from collections.abc import Iterable

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.queries import EpisodeQuery, FactQuery, Period
from graphsvc.core.caller import Caller
from graphsvc.features.reading.labelled import find_episodes
from graphsvc.features.reading.timeline import EVER
from graphsvc.model.times import format_time
from graphsvc.store.reading.listing import list_facts

_AT_ANY_DATE = {"since": EVER, "as_of": None, "limit": 20}


def missed_facts(caller: Caller, view: View, query: FactQuery) -> list[str]:
    named = query.subject, query.subject_key, query.object, query.object_key, query.entity, query.source_id
    if query.by_start or not (query.as_of or any(named)):
        return empty_period(query)
    ever = query.model_copy(update=_AT_ANY_DATE)
    return _at_another_date(view, "fact", (fact for _, fact in list_facts(caller.database, view, ever, None)))


def missed_episodes(caller: Caller, view: View, query: EpisodeQuery) -> list[str]:
    if query.by_start or not (query.as_of or query.facet or query.source_id):
        return empty_period(query)
    ever = query.model_copy(update=_AT_ANY_DATE)
    return _at_another_date(view, "note", (episode for _, episode in find_episodes(caller, view, ever, None)))


def empty_period(query: Period) -> list[str]:
    if query.since is None or query.since != query.until:
        return []
    return ["This period has no length: until is left out of it. For one day, give the next as until."]


def _at_another_date(view: View, noun: str, items: Iterable[Episode | Fact]) -> list[str]:
    held = next((item for item in items if item.invalid_at != item.valid_at), None)
    if held is None:
        return []
    start, end = (
        format_time(held.valid_at),
        f" until {format_time(held.invalid_at)}" if held.invalid_at else "",
    )
    return [f"No such {noun} holds at {format_time(view.as_of)}, but one does from {start}{end}."]
