"""Finding episodes and facts by their words and by their meaning, among those that a view shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graphsvc.model.episodes import Episode, Fact
from graphsvc.model.queries import SearchQuery
from graphsvc.model.times import EARLIEST, to_microseconds
from graphsvc.model.versions import Vector
from graphsvc.model.views import View
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import asserted, scope, visible

# Lucene refuses a query of more than 1,024 clauses.
_MOST_MARKS = 300


class Searched(NamedTuple):
    pattern: str
    vector_index: str
    embedding: str
    text_search: str
    text_fields: tuple[str, ...]


EPISODES = Searched(
    "(x:Episodic)",
    "episode_vectors",
    "x.content_embedding",
    "db.index.fulltext.queryNodes('episode_content', $lucene) YIELD node AS x, score",
    ("content", "name"),
)
FACTS = Searched(
    "()-[x:RELATES_TO]->()",
    "fact_vectors",
    "x.fact_embedding",
    "db.index.fulltext.queryRelationships('edge_name_and_fact', $lucene) YIELD relationship AS x, score",
    ("fact",),
)


class Hit(NamedTuple):
    element: str  # Neo4j's id, good for the length of one request
    order: str
    cosine: float
    words: float  # BM25, whose statistics span all groups: never shown


class Finder:
    """One search's filters, applied before every cut."""

    def __init__(self, reader: Reader, view: View, query: SearchQuery, vector: Vector) -> None:
        self._reader, self._view, self._query = reader, view, query
        self._marks = [
            *map(keys.tag_mark, query.tags),
            *([keys.facet_mark(query.facet)] if query.facet else []),
        ]
        self._parameters: dict[str, Any] = scope(view) | {
            "vector": vector.tolist(),
            "marks": self._marks,
            "types": [keys.term_in(group.id, name) for group in view.groups for name in query.types],
            "earlier": min(to_microseconds(view.as_of), to_microseconds(view.known_at)),
        }

    def by_words(self, kind: Searched, words: Sequence[str], limit: int) -> list[Hit]:
        if not words:
            return []
        terms = " ".join(f'{field}:"{word}"' for word in words for field in kind.text_fields)
        return self._hits(
            f"""CALL {kind.text_search} WHERE {self._wanted(kind)}
            WITH x, score LIMIT $limit RETURN {_hit(kind, "score")}""",
            lucene=f"{self._narrowed()} +({terms})",
            limit=limit,
        )

    def by_meaning(self, kind: Searched, limit: int) -> list[Hit]:
        if self._marks or not self._reader.has_vector_search:
            return self._scan(kind, limit)
        # The index cannot read the lists that answer a past known_at, so some offers fail the full test.
        for offered in (limit, limit * 8, limit * 64):
            rows = self._reader.read(
                f"""MATCH {kind.pattern} SEARCH x IN (VECTOR INDEX {kind.vector_index} FOR $vector
                    WHERE {self._indexed()} LIMIT $limit) SCORE AS score
                RETURN elementId(x) AS element, x.order AS order, 2 * score - 1 AS cosine, 0.0 AS words,
                    {self._wanted(kind)} AS wanted""",
                **self._parameters,
                limit=offered,
            )
            hits = [Hit(**row) for row in rows if row.pop("wanted")]
            if len(rows) < offered or len(hits) >= max(limit // 2, self._query.limit):
                return hits[:limit]
        return self._scan(kind, limit)

    def episodes(self, elements: list[str]) -> list[Episode]:
        rows = self._reader.read(
            f"""UNWIND $elements AS element MATCH (x:Episodic) WHERE elementId(x) = element
            WITH x WHERE {visible("x", self._view)} RETURN {episode_shape("x", self._view)} AS episode""",
            elements=elements,
            **scope(self._view),
        )
        return [to_episode(row["episode"]) for row in rows]

    def facts(self, elements: list[str]) -> list[tuple[str, Fact, float, list[str]]]:
        """Each with the key of its three parts, and the weight and episodes of all facts that share them."""
        view = self._view
        rows = self._reader.read(
            f"""UNWIND $elements AS element MATCH ()-[x:RELATES_TO]->() WHERE elementId(x) = element
            WITH x WHERE {visible("x", view)}
            CALL (x) {{
                MATCH ()-[f:RELATES_TO {{triple_key: x.triple_key}}]->()
                USING INDEX f:RELATES_TO(triple_key, to_us)
                WHERE f.to_us > $ending_after AND {visible("f", view)}
                WITH f ORDER BY f.order DESC
                RETURN sum(f.weight) AS weight, collect(DISTINCT f.episodes[0])[..100] AS episodes
            }}
            RETURN x.triple_key AS triple, {fact_shape("x", view)} AS fact, weight, episodes""",
            elements=elements,
            ending_after=EARLIEST if view.is_past else to_microseconds(view.as_of),
            **scope(view),
        )
        return [(row["triple"], to_fact(row["fact"]), row["weight"], row["episodes"]) for row in rows]

    def _scan(self, kind: Searched, limit: int) -> list[Hit]:
        start = (
            f"CALL {kind.text_search} WHERE"
            if self._marks
            else f"MATCH {kind.pattern} WHERE x.order > '' AND"
        )
        return self._hits(
            f"{start} {self._wanted(kind)} RETURN {_hit(kind, '0.0')} ORDER BY cosine DESC LIMIT $limit",
            lucene=self._narrowed(),
            limit=limit,
        )

    def _hits(self, query: str, **parameters: Any) -> list[Hit]:
        return [Hit(**row) for row in self._reader.read(query, **self._parameters, **parameters)]

    def _wanted(self, kind: Searched) -> str:
        tests = [visible("x", self._view), "all(mark IN $marks WHERE x.marks CONTAINS mark)"]
        if self._query.types:
            tests.append("x.type_key IN $types")
        if kind is FACTS:
            tests.append(asserted("x", self._query.denials))
        return " AND ".join(tests)

    def _indexed(self) -> str:
        known = "x.known_from <= $known AND x.known_to > $known AND x.horizon_us > $earlier"
        tests = [
            "x.group_id IN $groups",
            "x.from_us <= $as_of",
            known if self._view.is_past else "x.to_us > $as_of",
        ]
        return " AND ".join([*tests, *(["x.type_key IN $types"] if self._query.types else [])])

    def _narrowed(self) -> str:
        """Narrows inside Lucene, for speed alone: Cypher checks the groups and the marks again."""
        clauses = [f"+marks:{mark}^0" for mark in self._marks[:_MOST_MARKS]]
        if len(self._view.groups) <= _MOST_MARKS:
            clauses.append(f"+marks:({' '.join(keys.group_mark(g.id) for g in self._view.groups)})^0")
        return " ".join(clauses)


def _hit(kind: Searched, words: str) -> str:
    return f"""elementId(x) AS element, x.order AS order, {words} AS words,
        2 * vector.similarity.cosine({kind.embedding}, $vector) - 1 AS cosine"""
