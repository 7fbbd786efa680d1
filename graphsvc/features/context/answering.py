"""Choosing the passages and facts that bear on a question."""

from datetime import datetime
from functools import partial

from graphsvc.access.views import View
from graphsvc.contract.context import RELEVANCE, UNASKED_RELEVANCE, Context, ContextQuery, Item
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import in_one_state
from graphsvc.features.context.amendments import with_amendments
from graphsvc.features.context.caveats import with_caveats
from graphsvc.features.context.items import item_of
from graphsvc.features.context.namesakes import with_namesakes
from graphsvc.features.context.other_dates import at_other_dates
from graphsvc.features.context.reminders import applies, opening
from graphsvc.features.context.repeats import without_repeats
from graphsvc.features.context.text import written
from graphsvc.features.context.times import Asked, time_asked, wants_newest
from graphsvc.features.search import Effort, Hit, Inquiry, Period
from graphsvc.model.times import EARLIEST, from_microseconds, to_microseconds

_NOW, _UNASKED = Effort(episodes=7, further=20, hops=2), Effort(episodes=6, further=8)
_THEN, _EVENT = Effort(episodes=4, further=4), Effort(episodes=3, further=3)
_FACTS, _NEWEST, _SPARE, _MOST_JUDGED = 3, 3, 4, 50
# Seconds to wait for the reranker's first load. A hook gives up after three.
_PATIENCE, _UNASKED_PATIENCE = 30, 1.5
# Passages whose fits are this close answer equally well, so their dates may decide.
_NEARLY = 4
# The relevance at which a note is taken to tell of an event.
_SURELY = 0.4
_PLAINLY = 0.75
_UNASKED_ITEMS = 5
# Beside a good answer, what has less than this share of its relevance only takes up room.
_SHARE, _UNASKED_SHARE = 0.3, 0.6


@in_one_state
def context(caller: Caller, query: ContextQuery) -> Context:
    view = caller.view(query)
    answered = echo(view)
    items: list[Item] = []
    if view.groups and query.query.strip():
        answer = _Answer(caller, view, query)
        items = answer.items()[: min(query.limit, _UNASKED_ITEMS) if query.unasked else query.limit]
        answered["warnings"] += answer.warnings
        if query.as_of and not (items or query.unasked):
            answered["warnings"] += at_other_dates(caller, view, query)
    elif view.groups and query.unasked:
        items = opening(caller, query)
    items = with_amendments(caller, view, query, items)
    text, shown = written(with_caveats(caller, view, items), query.max_characters, query.query)
    if items and not shown:
        answered["warnings"].append("Something is relevant, but max_characters leaves no room to quote it.")
    return Context(**answered, text=text, items=shown)


class _Answer:
    def __init__(self, caller: Caller, view: View, query: ContextQuery) -> None:
        self._caller, self._view, self._query = caller, view, query
        self._now = self._inquiry(query.query, patience=_UNASKED_PATIENCE if query.unasked else _PATIENCE)
        self.warnings = self._now.warnings

    def items(self) -> list[Item]:
        question = self._query.query
        is_newest = wants_newest(question)
        effort = _UNASKED if self._query.unasked else _NOW
        # A larger limit and budget are a wish for more.
        wanted = min(self._query.limit, self._query.max_characters // 300, _MOST_JUDGED)
        effort = effort._replace(
            episodes=max(effort.episodes, wanted),
            hops=effort.hops if self._query.deep else 0,
            newest=_NEWEST if is_newest else 0,
        )
        hits = self._relevant(self._now, effort)
        if is_newest:
            hits = sorted(_nearly_best(hits), key=_start, reverse=True) + hits
        hits = self._now.with_what_holds(hits)
        asked = None if self._query.as_of else time_asked(question, self._view.as_of, self._date_of)
        if asked:
            items = [_placed(item_of(hit), asked.period) for hit in self._ended_since(asked) + hits]
        else:
            items = list(map(item_of, hits))
        return without_repeats(with_namesakes(self._caller, self._view, items))

    def _ended_since(self, asked: Asked) -> list[Hit]:
        """What held then and holds no more. What still holds is found anyway."""
        then = self._inquiry(asked.rest, asked.period)
        hits = then.with_what_holds(_nearly_best(self._relevant(then, _THEN)), rounds=0)
        return [
            hit for hit in hits if hit.outdated_at and to_microseconds(hit.outdated_at) > asked.period.since
        ]

    def _date_of(self, event: str) -> datetime | None:
        """Of the notes that tell of it, the first: later ones look back."""
        ever = Period(EARLIEST, to_microseconds(self._view.as_of) + 1)
        hits = [hit for hit in self._inquiry(event, ever).passages(_EVENT) if hit.relevance >= _SURELY]
        return min(map(_start, _nearly_best(hits, _NEARLY / 2)), default=None)

    def _inquiry(self, question: str, period: Period | None = None, patience: float = 0) -> Inquiry:
        query = self._query.model_copy(update={"query": question})
        keep = partial(applies, query)
        return Inquiry(
            self._caller,
            self._view,
            query,
            keep=keep,
            period=period,
            patience=patience,
            is_prompt=query.unasked,
        )

    def _relevant(self, inquiry: Inquiry, effort: Effort) -> list[Hit]:
        hits = inquiry.passages(effort._replace(spare=_SPARE if self._query.working_in else 1))
        hits += inquiry.facts(_FACTS, beside=hits)
        hits.sort(key=lambda hit: -hit.answering)
        if self._query.min_relevance is not None:
            return [hit for hit in hits if hit.relevance >= self._query.min_relevance]
        if self._query.unasked:
            return _above(hits, UNASKED_RELEVANCE, _UNASKED_SHARE)
        relevant = _above(hits, RELEVANCE, _SHARE)
        # The judge finds the right note more surely than the right passage of it, unless one is plainly it.
        is_settled = any(hit.relevance >= _PLAINLY for hit in relevant)
        notes = set() if is_settled else {hit.episode.id for hit in relevant}
        return [hit for hit in hits if hit in relevant or hit.episode.id in notes]


def _above(hits: list[Hit], least: float, share: float) -> list[Hit]:
    floor = max(least, share * max((hit.relevance for hit in hits), default=0))
    return [hit for hit in hits if hit.relevance >= floor]


def _nearly_best(hits: list[Hit], margin: float = _NEARLY) -> list[Hit]:
    least = max((hit.fit for hit in hits), default=0) - margin
    return [hit for hit in hits if hit.fit >= least]


def _start(hit: Hit) -> datetime:
    return (hit.fact or hit.episode).valid_at


def _placed(item: Item, period: Period) -> Item:
    """Says whether it held in the period, by the last instant at which it did."""
    until = min(period.until, to_microseconds(item.outdated_at)) if item.outdated_at else period.until
    if to_microseconds(item.valid_at) >= period.until:
        return item.model_copy(update={"noted_later": True})
    return item.model_copy(update={"held_at": from_microseconds(until - 1)}) if until > period.since else item
