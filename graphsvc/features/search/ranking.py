"""Scoring passages and facts. Every statistic comes from the corpus, so from what the caller may see."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphsvc.features.search.cues import Cues, Period
from graphsvc.index import labels
from graphsvc.index.corpus import NO_ROWS, Corpus
from graphsvc.index.postings import hashes
from graphsvc.index.vectors import Rows
from graphsvc.index.words import WordScores

# Having each of the query's words once is worth 1. These are in the same unit.
_MEANING = 1.75
_OPENING = 0.1
_IDENTIFIERS = 1.0
_PERIOD = 0.4

# The best few episodes lift those around them in their source, by these shares of the gap between the two.
_LEADING = 3
_LIFT = {-2: 0.3, -1: 0.45, 1: 0.6, 2: 0.35}

# Words and meaning each offer this many more than the limit.
_SPARE = 20
_ABOUT_AS_WELL = 0.7
_DAY = 86_400_000_000


class Ranking:
    def __init__(self, corpus: Corpus, cues: Cues, limit: int) -> None:
        self._corpus, self._cues, self._limit = corpus, cues, limit
        self._period = cues.period and _noted_in(cues.period)
        self._openings = hashes(cues.words)
        matches = corpus.matches([*map(labels.identifier, cues.identifiers), *cues.words])
        self._words = WordScores(corpus, matches)
        for named in matches[: len(cues.identifiers)]:
            self._words.scores[named.rows] += _IDENTIFIERS / len(cues.identifiers)
        # The same for every limit up to the default, so that a smaller limit only shortens the answer.
        count = max(limit, 10) + _SPARE
        offers = [corpus.nearest(cues.code, count), self._words.best(count)]
        if self._period:
            offers.append(corpus.starting_in(*self._period).nearest(cues.code, count))
        self._candidates = np.unique(np.concatenate(offers))

    def best(self) -> Rows:
        """One row for each key, best first."""
        return self._corpus.best(self._candidates, self.scores(self._candidates), self._limit)

    def best_passages(self) -> Rows:
        """The best passage of each of the best episodes."""
        if not self._corpus.count:
            return NO_ROWS
        rows, scores, leading = self.lifted()
        # The leading episodes keep their places.
        scores[rows.searchsorted(leading)] = scores.max() + np.arange(len(leading), 0, -1)
        return self._corpus.best(rows, scores, self._limit)

    def lifted(self) -> tuple[Rows, NDArray[np.float64], Rows]:
        """The candidates, their scores, and the leading ones. An answer often stands beside a match."""
        corpus = self._corpus
        rows = self.whole_episodes(self._candidates)
        leading = corpus.best(rows, self.scores(rows), _LEADING)
        lifts = list(zip(leading.tolist(), self.neighbours(leading), strict=True))
        beside = np.array([row for _, neighbours in lifts for row in neighbours], np.intp)
        rows = self.whole_episodes(np.append(rows, beside))
        scores, keys = self.scores(rows), corpus.column("key", rows)
        tops = scores[rows.searchsorted(leading)]
        for top, (_, neighbours) in reversed(list(zip(tops, lifts, strict=True))):
            for row, steps in neighbours.items():
                own = keys == keys[rows.searchsorted(row)]
                scores[own] += _LIFT[steps] * max(top - scores[own].max(), 0)
        return rows, scores, leading

    def newest_matches(self, count: int) -> Rows:
        """Of the passages that have the query's words about as well as any, those that start last."""
        worded = self._words.scores
        rows = np.flatnonzero(worded > _ABOUT_AS_WELL * worded.max(initial=0))
        return self._corpus.best(rows, self._corpus.column("start", rows), count) if len(rows) else NO_ROWS

    def best_passages_of(self, episode_ids: Sequence[str]) -> Rows:
        """Of those of the episodes that are in the corpus."""
        rows = self._corpus.having("key", hashes(episode_ids))
        return self._corpus.best(rows, self.scores(rows), len(episode_ids)) if len(rows) else NO_ROWS

    def scores(self, rows: Rows) -> NDArray[np.float64]:
        corpus = self._corpus
        scores = self._words.scores[rows] + _MEANING * self.closeness(rows)
        scores += _OPENING * self.opens_as_asked(rows)
        if self._period:
            starts = corpus.column("start", rows)
            scores += _PERIOD * ((self._period.since <= starts) & (starts < self._period.until))
        return scores

    def closeness(self, rows: Rows) -> NDArray[np.float64]:
        cues = self._cues
        return cues.legibility * cues.closeness(self._corpus.cosines(cues.code, rows).astype(np.float64))

    def opens_as_asked(self, rows: Rows) -> NDArray[np.bool_]:
        """A text's first word is mostly its subject, or who is speaking."""
        opens: NDArray[np.bool_] = (self._corpus.column("opening", rows)[:, None] == self._openings).any(
            axis=1
        )
        return opens

    def whole_episodes(self, rows: Rows) -> Rows:
        """All passages of these rows' episodes, in rising order. An episode's are next to each other."""
        firsts = np.unique(rows - self._corpus.column("position", rows))
        counts = self._corpus.column("passages", firsts).astype(np.intp)
        whole: Rows = np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return whole

    def neighbours(self, rows: Rows) -> list[dict[int, int]]:
        """For each row, the episodes around its own in their source, with how many steps later each is."""
        corpus, found = self._corpus, []
        sources = corpus.column("source", rows).tolist()
        distinct, sorted_sources = list(set(sources)), {}
        for source, others in zip(distinct, corpus.sharing(distinct), strict=True):
            orders = corpus.column("order", others)
            by_order = orders.argsort(kind="stable")
            sorted_sources[source] = orders[by_order], others[by_order].tolist()
        for order, source in zip(corpus.column("order", rows), sources, strict=True):
            orders, in_order = sorted_sources[source]
            place = int(orders.searchsorted(order))
            found.append({in_order[place + s]: s for s in _LIFT if 0 <= place + s < len(in_order)})
        return found


def _noted_in(period: Period) -> Period:
    """Time zones blur a period's start, and people write things down in the week after."""
    return Period(period.since - _DAY, period.until + 7 * _DAY)
