"""Finding the names of entities and predicates. The index picks facts that bear them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from graphsvc.access.views import View
from graphsvc.core.caller import Caller
from graphsvc.core.indexed import indexed, live
from graphsvc.index import labels, spelling
from graphsvc.index.corpus import Corpus
from graphsvc.index.vectors import Rows
from graphsvc.index.words import WordScores
from graphsvc.language.terms import terms
from graphsvc.store.reading.search import read_names

_SIDES = ("subject", "object")
_OFFERED = 100
_MOST_USED = 500
_MOST_WORDS = 64


class Name(NamedTuple):
    group_id: str  # as stored
    name: str


class Names:
    """Those on the visible facts."""

    def __init__(self, caller: Caller, view: View) -> None:
        self._caller, self._view = caller, view
        self._facts: Corpus = indexed(caller, view).corpus("facts", live(view))

    def with_words(self, text: str, limit: int) -> list[Name]:
        """The entities whose names share a word with a text, best first."""
        words = list(dict.fromkeys(terms(text).words))[:_MOST_WORDS]
        scores: Counter[Name] = Counter()
        for side in _SIDES:
            scored = WordScores(self._facts, self._facts.matches([labels.in_name(side, w) for w in words]))
            rows = scored.best(limit, by=side)
            for name, score in zip(self._read(rows, side), scored.scores[rows].tolist(), strict=True):
                if name:
                    scores[name] = max(scores[name], score)

        def best_first(name: Name) -> tuple[int, float, int, Name]:
            own = set(terms(name.name).words)
            return -len(own.intersection(words)), -scores[name], len(own), name

        return sorted(scores, key=best_first)[:limit]

    def spelt_like(self, cue: str) -> list[Name]:
        """The entities that may be spelt much as the cue is, or that have it as a part."""
        facts, found = self._facts, self.with_words(cue, _OFFERED)
        if facts.count:
            rows = facts.rows()
            for side in _SIDES:
                likeness = spelling.likeness(facts.column(f"{side}_spelling", rows), cue)
                found += filter(None, self._read(facts.best(rows, likeness, _OFFERED, by=side), side))
        return list(dict.fromkeys(found))

    def predicates(self, cue: str) -> list[Name]:
        """The most used first, and then others on facts that share a word with the cue."""
        facts, rows = self._facts, self._facts.rows()
        _, firsts, uses = np.unique(facts.column("predicate", rows), return_index=True, return_counts=True)
        most_used = facts.best(rows[firsts], uses, _MOST_USED, by="predicate")
        words = list(dict.fromkeys(terms(cue).words))[:_MOST_WORDS]
        worded = WordScores(facts, facts.matches(words)).best(_OFFERED, by="predicate")
        return list(dict.fromkeys(filter(None, self._read(np.append(most_used, worded), "predicate"))))

    def _read(self, rows: Rows, part: str) -> list[Name | None]:
        ids = self._facts.texts("id", rows)
        found = read_names(self._caller.database, self._view, ids) if ids else {}
        return [Name(found[id].group_id, getattr(found[id], part)) if id in found else None for id in ids]
