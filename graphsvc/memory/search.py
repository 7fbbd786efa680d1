"""Hybrid search: words and meaning each offer candidates, which are then ranked together."""

from concurrent.futures import Future, ThreadPoolExecutor

from pydantic import Field

from graphsvc.memory.caller import Caller, echo
from graphsvc.memory.cues import Cues
from graphsvc.memory.ranking import LEADING, REACH, Ranking, noted_in
from graphsvc.memory.rereading import rereads
from graphsvc.model.episodes import Episode, Fact
from graphsvc.model.queries import Answered, SearchQuery
from graphsvc.model.versions import Vector
from graphsvc.store.candidates import EPISODES, FACTS, Filters, Hit, Pool
from graphsvc.store.database import Reader
from graphsvc.store.search import MOST_SOURCES, read_folded, read_passages

# Tasks start in the order given, and wait only for earlier ones, so a full pool cannot deadlock.
_WORKERS = ThreadPoolExecutor(max_workers=32, thread_name_prefix="search")


class FoundFact(Fact):
    """Facts with the same three parts, folded into the newest, with their weights summed."""

    episodes: list[str] = Field(description=f"The newest {MOST_SOURCES} episodes that state it.")


class Found(Answered):
    episodes: list[Episode]
    facts: list[FoundFact]


@rereads
def search(caller: Caller, query: SearchQuery) -> Found:
    view = caller.view(query)
    if not view.groups or not query.query.strip():
        return Found(**echo(view), episodes=[], facts=[])
    reader, filters, cues = caller.database, Filters(view, query), Cues(query.query, view.as_of)
    episodes, facts = Pool(reader, filters, EPISODES), Pool(reader, filters, FACTS)
    # Neo4j looks up the words while the query is embedded. Then episodes and facts go side by side.
    worded_episodes = _WORKERS.submit(episodes.by_words, cues.phrases, cues.prefixes)
    worded_facts = _WORKERS.submit(facts.by_words, cues.phrases, cues.prefixes)
    [vector] = caller.memory.embedder.embed([query.query])
    found_facts = _WORKERS.submit(lambda: _facts(reader, filters, _rank(facts, cues, vector, worded_facts)))
    found_episodes = _episodes(reader, filters, _rank(episodes, cues, vector, worded_episodes))
    return Found(**echo(view), episodes=found_episodes, facts=found_facts.result())


def _rank(pool: Pool, cues: Cues, vector: Vector, by_words: Future[list[Hit]]) -> Ranking:
    by_meaning = pool.by_meaning(vector)
    if cues.period:
        by_meaning += pool.by_meaning(vector, *noted_in(cues.period))
    return Ranking(cues, by_meaning, by_words.result())


def _episodes(reader: Reader, filters: Filters, ranking: Ranking) -> list[Episode]:
    limit = filters.query.limit
    passages = read_passages(reader, filters, ranking.best(max(limit, LEADING)), LEADING, REACH)
    best = [key for key in ranking.with_neighbours(passages.neighbours) if key in passages.rows]
    return [passages.episode(key) for key in best[:limit]]


def _facts(reader: Reader, filters: Filters, ranking: Ranking) -> list[FoundFact]:
    return [
        FoundFact(**vars(fact) | {"weight": weight}, episodes=episodes)
        for fact, weight, episodes in read_folded(reader, filters, ranking.best(filters.query.limit))
    ]
