"""Hybrid search: words and meaning each offer candidates, and their scores are fused."""

import re

from pydantic import Field

from graphsvc.memory.caller import Caller, echo
from graphsvc.model.episodes import Episode, Fact
from graphsvc.model.queries import Answered, SearchQuery
from graphsvc.store.search import EPISODES, FACTS, Finder, Searched

_MOST_WORDS = 64
_POOL = 30


class FoundFact(Fact):
    """Facts with the same three parts, folded into the best match, with their weights summed."""

    episodes: list[str] = Field(description="The newest 100 episodes that state it.")


class Found(Answered):
    episodes: list[Episode]
    facts: list[FoundFact]


def search(caller: Caller, query: SearchQuery) -> Found:
    view = caller.view(query)
    if not view.groups or not query.query.strip():
        return Found(**echo(view), episodes=[], facts=[])
    finder = Finder(caller.database, view, query, caller.memory.embedder.embed([query.query])[0])
    words = list(dict.fromkeys(re.findall(r"\w+(?:[.']\w+)*", query.query.lower())))[:_MOST_WORDS]
    pool = max(_POOL, 2 * query.limit)
    episodes = finder.episodes(_ranked(finder, EPISODES, words, pool)[: query.limit])
    folded: dict[str, FoundFact] = {}
    for triple, fact, weight, sources in finder.facts(_ranked(finder, FACTS, words, pool)):
        folded.setdefault(triple, FoundFact(**dict(fact) | {"weight": weight}, episodes=sources))
    return Found(**echo(view), episodes=episodes, facts=list(folded.values())[: query.limit])


def _ranked(finder: Finder, kind: Searched, words: list[str], pool: int) -> list[str]:
    hits = {hit.element: hit for hit in finder.by_meaning(kind, pool) + finder.by_words(kind, words, pool)}
    best_words = max((hit.words for hit in hits.values()), default=0) or 1
    ranked = sorted(hits.values(), key=lambda hit: (hit.cosine + 0.5 * hit.words / best_words, hit.order))
    return [hit.element for hit in reversed(ranked)]
