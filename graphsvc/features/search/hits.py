"""The passages that a deep search has read, and where it gets more."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.queries import Question
from graphsvc.contract.search import FoundEpisode, Hop, Passage
from graphsvc.core.caller import Caller
from graphsvc.core.indexed import indexed, live
from graphsvc.features.search.cues import Cues, Period, required_by
from graphsvc.features.search.ranking import Ranking
from graphsvc.index.vectors import Rows
from graphsvc.language.passages import passages_at, title_above
from graphsvc.model.names import name_key
from graphsvc.store.reading.search import read_standing_episodes

# What one of the judge's logits is worth, in the unit of a plain search.
_FIT, _FIT_TO_ANSWER = 0.06, 0.45
_LIFT_TO_ANSWER = 0.3
_SUBJECT, _FULLNESS, _FULL = 0.3, 0.1, 200
_AROUND, _NEIGHBOURS = 0.55, 4
# The index offers as many as for a plain search with this limit.
_BREADTH = 30


@dataclass(eq=False)
class Hit:
    row: int
    episode: Episode
    start: int
    end: int
    match: float  # as a plain search scores it
    closeness: float  # in meaning
    wording: str  # its text, after the title and the headings above it
    prompted_by: str = ""  # the question that the note before it asked
    fit: float = 0  # the judge's logit
    relevance: float = 0
    lift: float = 0  # from a hop
    via: Hop | None = None
    fact: Fact | None = None  # shown in place of a passage
    outdated_at: datetime | None = None

    @property
    def text(self) -> str:
        return self.wording if self.fact else self.episode.content[self.start : self.end]

    @property
    def score(self) -> float:
        return self.match + _FIT * self.fit + self.lift

    @property
    def answering(self) -> float:
        """To be quoted, a passage has to answer, more than to be evidence on the way."""
        return self.match + _FIT_TO_ANSWER * self.fit + (_LIFT_TO_ANSWER * self.lift if self.via else 0)

    def found(self) -> FoundEpisode:
        title = title_above(self.episode.content, self.start)
        passage = Passage(text=self.text, start=self.start, end=self.end, title=title)
        return FoundEpisode.model_construct(**dict(self.episode), passage=passage, via=self.via)


class Field:
    """What one question may see: at the view's `as_of`, or what held at any time in a period before it."""

    def __init__(
        self,
        caller: Caller,
        view: View,
        question: Question,
        cues: Cues,
        keep: Callable[[Episode], bool],
        period: Period | None = None,
    ) -> None:
        self.caller, self.view, self.cues, self.keep, self.period = caller, view, cues, keep, period
        index, scope = indexed(caller, view), live(view, required_by(question))
        if period:
            scope = scope._replace(
                started_by=min(period.until - 1, scope.started_by), ending_after=period.since
            )
        self.passages = index.corpus("passages", scope)
        self.facts = index.corpus("facts", scope._replace(denials=question.denials))
        self.facts_and_denials = index.corpus("facts", scope)
        self.ranking = Ranking(self.passages, cues, _BREADTH)
        self._episodes: dict[str, Episode | None] = {}

    def episodes(self, ids: Sequence[str]) -> list[Episode | None]:
        """None for one that is not to be shown."""
        if new := [id for id in dict.fromkeys(ids) if id not in self._episodes]:
            found = read_standing_episodes(self.caller.database, self.view, new)
            kept = {episode.id: episode for episode in found if self.keep(episode)}
            self._episodes |= {id: kept.get(id) for id in new}
        return [self._episodes[id] for id in ids]

    def priors(self, rows: Rows) -> NDArray[np.float64]:
        """The judge hardly minds whose words it reads, or that a remark is too short to say much."""
        fullness = np.log(self.passages.column("length", rows).clip(1, _FULL) / _FULL)
        priors: NDArray[np.float64] = _SUBJECT * self.ranking.opens_as_asked(rows) + _FULLNESS * fullness
        return priors

    def said_around(self, rows: Rows, shares: Mapping[str, float]) -> NDArray[np.float64]:
        """A question's words are often spread over notes in a row. Those that a passage lacks count."""
        around = np.repeat(rows[:, None], _NEIGHBOURS, axis=1)
        for own, neighbours in zip(around, self.ranking.neighbours(rows), strict=True):
            own[: len(neighbours)] = list(neighbours)
        said = np.zeros(len(rows))
        for share, found in zip(shares.values(), self.passages.matches(list(shares)), strict=True):
            has = np.zeros(self.passages.size, bool)
            has[found.rows] = True
            said += _AROUND * share * (has[around].any(axis=1) & ~has[rows])
        return said

    def hits(self, rows: Rows) -> list[Hit]:
        if not len(rows):
            return []
        ids, spans = self.passages.texts("id", rows), self.passages.column("span", rows).tolist()
        matches = (self.ranking.scores(rows) + self.priors(rows)).tolist()
        cosines = self.ranking.closeness(rows).tolist()
        hits = {}
        for episode in filter(None, self.episodes(list(dict.fromkeys(ids)))):
            # Its headings are read once, for all of its passages.
            own = sorted((at for at, id in enumerate(ids) if id == episode.id), key=spans.__getitem__)
            cut = passages_at(episode.name, episode.content, [spans[at] for at in own])
            for at, (start, end, wording) in zip(own, cut, strict=True):
                hits[at] = Hit(int(rows[at]), episode, start, end, matches[at], cosines[at], wording)
        return [hits[at] for at in sorted(hits)]


def stated(fact: Fact) -> str:
    """A fact's wording may lean on the sentence before it, as in "It uses port 8443"."""
    parts = f"{fact.subject} {fact.predicate.replace('_', ' ')} {fact.object}"
    if fact.weight < 0:
        return f"Denied: {parts}"
    return fact.fact if names_both(fact, fact.fact) else parts


def names_both(fact: Fact, text: str) -> bool:
    key = name_key(text)
    return name_key(fact.subject) in key and name_key(fact.object) in key
