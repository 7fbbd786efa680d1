"""Deep ranking: a plain search's best passages, a second hop from the best of those, and a judge for all."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode
from graphsvc.contract.queries import Question
from graphsvc.core.caller import Caller
from graphsvc.features.search.cues import Cues, Period
from graphsvc.features.search.hits import Field, Hit, names_both, stated
from graphsvc.features.search.hops import Hopping
from graphsvc.features.search.outdated import states
from graphsvc.features.search.ranking import Ranking
from graphsvc.features.search.relevance import Judge, relevance
from graphsvc.language.sentences import sentences
from graphsvc.model.times import from_microseconds
from graphsvc.store.reading.search import read_begun_facts, read_ended

# Seconds to wait for a reranker that is being fetched.
_PATIENCE = 30
_HOLDERS_IN_TURN = 3
_FEW = 8


class Effort(NamedTuple):
    """How many passages the judge reads, which is nearly all of the cost."""

    episodes: int  # the best passage of each
    further: int  # the best passages of those episodes, where they have several
    hops: int = 0
    seeds: int = 2  # the episodes that hops start from
    newest: int = 0
    spare: int = 1  # so many times more are read, where some will not be kept


THOROUGH = Effort(episodes=28, further=8, hops=10, seeds=3)


class Inquiry:
    """One question, put to what one view holds."""

    def __init__(
        self,
        caller: Caller,
        view: View,
        question: Question,
        *,
        cues: Cues | None = None,
        keep: Callable[[Episode], bool] = bool,
        period: Period | None = None,
        patience: float = _PATIENCE,
        is_prompt: bool = False,
    ) -> None:
        self.cues = cues or Cues(question.query, view.as_of, caller.memory.embedder)
        self._question = question.query
        self._field = Field(caller, view, question, self.cues, keep, period)
        self._judge = Judge(
            caller.memory, question.query, self.cues, self._field.passages, patience, is_prompt
        )
        self.warnings = self._judge.warnings

    def passages(self, effort: Effort) -> list[Hit]:
        """Best first."""
        if not self._field.passages.count:
            return []
        if self._judge.is_slow:
            effort = effort._replace(further=min(effort.further, _FEW))
        hits = self._judged(self._first(effort))
        if effort.hops:
            hits = Hopping(self._field, self._judge, self._judged).widened(
                hits, self._question, effort.seeds, effort.hops
            )
        return sorted(hits, key=lambda hit: -hit.score)

    def facts(self, count: int, beside: list[Hit]) -> list[Hit]:
        """Of the best few, those that these passages do not state, and that nobody denies."""
        field, ranking = self._field, Ranking(self._field.facts, self.cues, count)
        rows = ranking.best()
        if not len(rows):
            return []
        every, ids = field.facts_and_denials, field.facts.texts("id", rows)
        equals = every.sharing(field.facts.column("key", rows).tolist())
        cosines = ranking.closeness(rows)
        scored = {
            id: (float(match), float(cosine))
            for id, match, cosine, same in zip(ids, ranking.scores(rows), cosines, equals, strict=True)
            if len(set(every.column("weight", same) < 0)) == 1
        }
        facts = [
            fact
            for fact in read_begun_facts(field.caller.database, field.view, list(scored))
            if not any(
                hit.episode.id == fact.episode_id and (fact.fact in hit.text or names_both(fact, hit.text))
                for hit in beside
            )
        ]
        episodes = field.episodes([fact.episode_id for fact in facts])
        return self._judged(
            [
                Hit(-1, episode, 0, 0, *scored[fact.id], stated(fact), fact=fact)
                for fact, episode in zip(facts, episodes, strict=True)
                if episode
            ]
        )

    def with_what_holds(self, hits: list[Hit], rounds: int = _HOLDERS_IN_TURN) -> list[Hit]:
        """Says of each when it stopped being true. What holds instead comes before it, as relevant as it."""
        field, ordered = self._field, []
        ids = [id for hit in hits if hit.episode.outdated for id in hit.episode.outdated.facts]
        ended = read_ended(field.caller.database, field.view, ids) if ids else {}
        for hit in hits:
            own = hit.episode.outdated.facts if hit.episode.outdated and not hit.fact else []
            gone = [ended[id] for id in own if id in ended and states(hit.found(), ended[id])]
            ends = [(hit.fact or hit.episode).invalid_at, *(from_microseconds(fact.end) for fact in gone)]
            hit.outdated_at = min((end for end in ends if end and end <= field.view.as_of), default=None)
            if rounds and (holders := [fact.holder for fact in gone if fact.holder]):
                holding = field.hits(field.ranking.best_passages_of(holders))
                for holder in holding:
                    holder.fit, holder.relevance = hit.fit, hit.relevance
                ordered += self.with_what_holds(holding, rounds - 1)
            ordered.append(hit)
        return ordered

    def _first(self, effort: Effort) -> list[Hit]:
        field, corpus = self._field, self._field.passages
        rows, lifted, _ = field.ranking.lifted()
        lifted += field.priors(rows) + field.said_around(rows, self._judge.shares)
        leading = corpus.best(rows, lifted, effort.episodes * effort.spare)
        further = corpus.best(rows, field.ranking.scores(rows), effort.further * effort.spare, by="item")
        further = further[np.isin(corpus.column("key", further), corpus.column("key", leading))]
        offers = [(leading, effort.episodes), (further, effort.further)]
        if effort.newest:
            offers.append((field.ranking.newest_matches(effort.newest * effort.spare), effort.newest))
        hits = {hit.row: hit for hit in field.hits(np.unique(np.concatenate([own for own, _ in offers])))}
        for row, match in zip(leading.tolist(), lifted[rows.searchsorted(leading)].tolist(), strict=True):
            if row in hits:
                hits[row].match = match
        chosen = ([hits[row] for row in own.tolist() if row in hits][:count] for own, count in offers)
        return list(dict.fromkeys(hit for own in chosen for hit in own))

    def _judged(self, hits: list[Hit]) -> list[Hit]:
        self._find_prompts([hit for hit in hits if not (hit.fact or hit.start or hit.episode.name)])
        for hit in hits:
            hit.fit = self._judge.fit(f"{hit.prompted_by} {hit.wording}".lstrip(), hit.closeness)
            hit.relevance = relevance(hit.fit)
        return hits

    def _find_prompts(self, hits: list[Hit]) -> None:
        """A reply says little without the question that the note before it asked."""
        field = self._field
        around = field.ranking.neighbours(np.array([hit.row for hit in hits], np.intp)) if hits else []
        before = {hit: row for hit, own in zip(hits, around, strict=True) for row in own if own[row] == -1}
        ids = field.passages.texts("id", np.array(list(before.values()), np.intp))
        for hit, episode in zip(before, field.episodes(ids), strict=True):
            if episode and "?" in (tail := episode.content[-300:]):
                hit.prompted_by = [each for each in sentences(tail) if "?" in each][-1]
