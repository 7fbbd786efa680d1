"""The whole history of an entity or a facet, and the record times at which answers changed."""

from datetime import UTC, datetime

from graphsvc.access.views import View
from graphsvc.contract.episodes import Fact
from graphsvc.contract.queries import EpisodeQuery, FactQuery
from graphsvc.contract.reading import HistoryQuery, RecordTimes, Timeline, TimelineEntry, TimelineQuery
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import at_one_record_time, in_one_state
from graphsvc.core.paging import Cursor, page_of
from graphsvc.model.ends import WHY
from graphsvc.model.names import name_key
from graphsvc.model.order import instant_of, sortable
from graphsvc.model.times import OPEN, from_microseconds, to_microseconds
from graphsvc.store.reading import listing, timeline

EVER = datetime.min.replace(tzinfo=UTC)


@in_one_state
def get_timeline(caller: Caller, query: TimelineQuery) -> Timeline:
    cursor = Cursor.of(query)
    view = caller.view(cursor.moment(query))
    if query.entity:
        facts = FactQuery(entity=query.entity, denials=True, since=EVER, limit=query.limit)
        selection = listing.select_facts(caller.database, view, facts).showing(timeline.EVER_A_FACT)
    else:
        episodes = EpisodeQuery(facet=query.facet, since=EVER, limit=query.limit)
        selection = listing.select_episodes(caller.database, view, episodes).showing(timeline.EVER_AN_EPISODE)
    found = timeline.ever_recorded(selection, view, cursor.position, of_facts=bool(query.entity))
    page, following = page_of(found, query.limit, view)
    entries = [_entry(each, view.as_of) for each in page]
    return Timeline(
        **echo(view),
        names=_spellings(view, query.entity, entries) if query.entity else [],
        entries=entries,
        total=selection.count() if following or cursor.position else len(page),
        next_cursor=following,
    )


def _entry(found: timeline.Recorded, as_of: datetime) -> TimelineEntry:
    item, withdrawal = found.item, found.withdrawal
    own: dict[str, object] = {
        "fact" if isinstance(item, Fact) else "episode": item,
        "cause_id": found.cause_id,
    }
    if withdrawal:
        own |= {"state": withdrawal.how, "withdrawn_at": from_microseconds(withdrawal.at)}
    else:
        has_ended = item.invalid_at is not None and item.invalid_at <= as_of
        own |= {"state": "future" if as_of < item.valid_at else "ended" if has_ended else "holds"}
        own |= {"rule": found.rule, "why": WHY[found.rule]} if item.invalid_at else {}
    return TimelineEntry.model_validate(own)


def _spellings(view: View, name: str, entries: list[TimelineEntry]) -> list[str]:
    """It may have been asked for in another case, or by an alias."""
    keys = {group.public_id: name_key(view.aliases(group).resolve(name)) for group in view.groups}
    facts = (entry.fact for entry in entries if entry.fact)
    ends = (
        end for fact in facts for end in (fact.subject, fact.object) if name_key(end) == keys[fact.group_id]
    )
    return list(dict.fromkeys(ends))


@at_one_record_time
def list_record_times(caller: Caller, query: HistoryQuery) -> RecordTimes:
    cursor = Cursor.of(query)
    view = caller.view(cursor.moment(query))
    before = instant_of(position) if (position := cursor.timed_position()) else OPEN
    found, total = timeline.record_times(caller.database, view, before, query.limit)
    page, following = page_of(
        [(sortable(to_microseconds(each.at)), each) for each in found], query.limit, view
    )
    return RecordTimes(**echo(view), record_times=page, total=total, next_cursor=following)
