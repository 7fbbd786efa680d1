"""Hybrid search: the index ranks passages and facts, and the store reads the chosen ones."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from graphsvc.contract.queries import SearchQuery
from graphsvc.contract.search import MOST_SOURCES, Found, FoundEpisode, FoundFact, Passage
from graphsvc.core.caller import Caller, echo
from graphsvc.core.indexed import indexed, live
from graphsvc.core.one_state import in_one_state
from graphsvc.features.search.cues import Cues, required_by
from graphsvc.features.search.deep import THOROUGH, Inquiry
from graphsvc.features.search.outdated import below_what_holds
from graphsvc.features.search.ranking import Ranking
from graphsvc.index.corpus import NO_ROWS, Corpus
from graphsvc.index.vectors import Rows
from graphsvc.language.passages import title_above
from graphsvc.store.database import Row
from graphsvc.store.reading.search import Chosen, read_chosen
from graphsvc.store.shapes import episode_fields, fact_fields


class _Folded(NamedTuple):
    id: str
    weight: float
    episodes: list[str]


@in_one_state
def search(caller: Caller, query: SearchQuery) -> Found:
    view = caller.view(query)
    if not view.groups or not query.query.strip():
        return Found(**echo(view), episodes=[], facts=[])
    cues = Cues(query.query, view.as_of, caller.memory.embedder)
    required = required_by(query)
    index = indexed(caller, view)
    passages = index.corpus("passages", live(view, required))
    ranking = Ranking(passages, cues, query.limit)
    spans = _spans(passages, ranking.best_passages())
    facts = index.corpus("facts", live(view, required, denials=query.denials))
    keys = facts.column("key", Ranking(facts, cues, query.limit).best()).tolist()
    # Denials count against the weight, even where they are not shown.
    all_facts = index.corpus("facts", live(view, required))
    folded = list(_folded(all_facts, keys))
    chosen = read_chosen(caller.database, view, list(spans), [fact.id for fact in folded])

    def find(ids: Sequence[str]) -> list[FoundEpisode]:
        more = _spans(passages, ranking.best_passages_of(ids))
        return _episodes(read_chosen(caller.database, view, list(more), []), more)

    episodes, answered = _episodes(chosen, spans), echo(view)
    if query.deep:
        inquiry = Inquiry(caller, view, query, cues=cues)
        episodes = _first_of_each([*(hit.found() for hit in inquiry.passages(THOROUGH)), *episodes])
        answered["warnings"] += inquiry.warnings
    episodes = below_what_holds(caller.database, view, episodes[: query.limit], chosen.ended, find)
    if query.scores:
        episodes = _scored(episodes, passages, ranking)
    return Found(
        **answered,
        episodes=episodes[: query.limit],
        facts=[
            FoundFact.model_validate(fact_fields(chosen.facts[fact.id]) | fact._asdict())
            for fact in folded
            if fact.id in chosen.facts
        ],
    )


def _scored(episodes: list[FoundEpisode], passages: Corpus, ranking: Ranking) -> list[FoundEpisode]:
    """Each by its own best passage, whatever lifted or lowered it in the order."""
    if not episodes:
        return []
    rows = ranking.best_passages_of([episode.id for episode in episodes])
    squashed = np.tanh(ranking.scores(rows).clip(0) / 2).round(6)
    scores = dict(zip(passages.texts("id", rows), squashed.tolist(), strict=True))
    return [episode.model_copy(update={"score": scores.get(episode.id, 0.0)}) for episode in episodes]


def _first_of_each(episodes: list[FoundEpisode]) -> list[FoundEpisode]:
    firsts: dict[str, FoundEpisode] = {}
    for episode in episodes:
        firsts.setdefault(episode.id, episode)
    return list(firsts.values())


def _folded(corpus: Corpus, keys: list[int]) -> Iterator[_Folded]:
    """Equal facts, as the newest assertion among them. Each column is read once for them all."""
    equals = corpus.sharing(keys)
    rows = np.concatenate([NO_ROWS, *equals])
    orders, weights = (corpus.column(name, rows).tolist() for name in ("order", "weight"))
    ids, episode_ids = corpus.texts("id", rows), corpus.texts("episode_id", rows)
    for first, last in pairwise(accumulate(map(len, equals), initial=0)):
        places = sorted(range(first, last), key=orders.__getitem__)[::-1]
        shown = next((place for place in places if weights[place] >= 0), places[0])
        episodes = list(dict.fromkeys(episode_ids[place] for place in places))[:MOST_SOURCES]
        yield _Folded(ids[shown], math.fsum(weights[first:last]), episodes)


def _spans(corpus: Corpus, rows: Rows) -> dict[str, list[int]]:
    return dict(zip(corpus.texts("id", rows), corpus.column("span", rows).tolist(), strict=True))


def _episodes(chosen: Chosen, spans: dict[str, list[int]]) -> list[FoundEpisode]:
    return [_episode(chosen.episodes[id], *span) for id, span in spans.items() if id in chosen.episodes]


def _episode(row: Row, start: int, end: int) -> FoundEpisode:
    passage = Passage(
        text=row["content"][start:end], start=start, end=end, title=title_above(row["content"], start)
    )
    return FoundEpisode.model_validate(episode_fields(row) | {"passage": passage})
