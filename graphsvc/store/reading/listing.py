"""Paged lists of episodes and facts, newest first. Each starts from the narrowest index that applies."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.queries import EpisodeQuery, FactQuery, Period
from graphsvc.model.order import sortable
from graphsvc.model.times import EARLIEST, OPEN, to_microseconds
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader, Row
from graphsvc.store.reading.entities import entities_meant
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import asserted, scope, standing, visible

_EPISODE_STARTS = {
    "facet": """MATCH (x:Episodic {facet_key: g.facet}) USING INDEX x:Episodic(facet_key, to_us)
        WHERE x.to_us > $ending_after""",
    "source": """MATCH (x:Episodic {source_key: g.source}) USING INDEX x:Episodic(source_key, order)
        WHERE true""",
    "type": "MATCH (x:Episodic {type_key: g.type}) USING INDEX x:Episodic(type_key, order) WHERE true",
    "id": "MATCH (x:Episodic {group_id: g.id}) USING INDEX x:Episodic(group_id, order) WHERE true",
}
_EPISODE_TESTS = {
    "facet": "x.facet_key = g.facet",
    "source": "x.source_key = g.source",
    "type": "x.type_key = g.type",
}
_FACT_STARTS = {
    "slot": """UNWIND g.slot AS slot
        MATCH ()-[x:RELATES_TO {slot_key: slot}]->() USING INDEX x:RELATES_TO(slot_key, to_us)
        WHERE x.to_us > $ending_after""",
    "subject": """UNWIND g.subject AS key
        MATCH (n:Entity {key: key})-[x:RELATES_TO]->() USING INDEX n:Entity(key) WHERE true""",
    "object": """UNWIND g.object AS key
        MATCH (n:Entity {key: key})<-[x:RELATES_TO]-() USING INDEX n:Entity(key) WHERE true""",
    "entity": """UNWIND g.entity AS key
        MATCH (n:Entity {key: key})-[x:RELATES_TO]-() USING INDEX n:Entity(key)
        WITH DISTINCT x WHERE true""",
    "source": """MATCH (e:Episodic {source_key: g.source}) USING INDEX e:Episodic(source_key, order)
        WHERE e.order > '' UNWIND e.entity_edges AS id
        MATCH ()-[x:RELATES_TO {uuid: id}]->() USING INDEX x:RELATES_TO(uuid) WHERE x.group_id = g.id""",
    "predicate": """MATCH ()-[x:RELATES_TO {predicate_key: g.predicate}]->()
        USING INDEX x:RELATES_TO(predicate_key, order) WHERE true""",
    "id": """MATCH ()-[x:RELATES_TO {group_id: g.id}]->() USING INDEX x:RELATES_TO(group_id, order)
        WHERE true""",
}
_FACT_TESTS = {
    "subject": "startNode(x).key IN g.subject",
    "object": "endNode(x).key IN g.object",
    "entity": "(startNode(x).key IN g.entity OR endNode(x).key IN g.entity)",
    "source": "x.source_id = $source_id",
    "predicate": "x.predicate_key = g.predicate",
}
# Naming an index's first property in ORDER BY lets Neo4j read it in order, and stop at the limit.
_ORDERED_BY = {"id": "x.group_id", "type": "x.type_key", "predicate": "x.predicate_key"}


@dataclass(frozen=True)
class Selection:
    """The items that a query's filters and times choose, each called `x`."""

    reader: Reader
    view: View
    query: Period
    filters: Callable[[Group], Row]
    starts: dict[str, str]
    tests: dict[str, str]
    parameters: Row = field(default_factory=dict)
    shown: str | None = None

    def showing(self, condition: str) -> "Selection":
        """With this in place of the test that an item stands."""
        return replace(self, shown=condition)

    def page(self, before: str | None, shape: str) -> list[Row]:
        """One more than the limit."""
        if not self.view.groups:
            return []
        match, start, parameters = self._match(before)
        leading = f"{_ORDERED_BY[start]} DESC, " if start in _ORDERED_BY else ""
        # One row, because the driver spends more on each row than on its contents.
        [row] = self.reader.read(
            f"""UNWIND $per_group AS g CALL (g) {{
                {match} RETURN x ORDER BY {leading}x.order DESC LIMIT $limit
            }}
            WITH x ORDER BY x.order DESC LIMIT $limit RETURN collect({shape}) AS items""",
            limit=self.query.limit + 1,
            **parameters,
        )
        return list(row["items"])

    def count(self) -> int:
        return sum(self._counts("''").values())

    def count_by_predicate(self) -> dict[str, int]:
        return self._counts("x.name")

    def _counts(self, value: str) -> dict[str, int]:
        if not self.view.groups:
            return {}
        match, _, parameters = self._match(None)
        rows = self.reader.read(
            f"""UNWIND $per_group AS g CALL (g) {{ {match} RETURN x }}
            RETURN {value} AS value, count(*) AS items ORDER BY items DESC, value""",
            **parameters,
        )
        return {row["value"]: row["items"] for row in rows}

    def _match(self, before: str | None) -> tuple[str, str, Row]:
        """The Cypher for one group `g`, the index that it starts from, and its parameters."""
        view, query = self.view, self.query
        per_group = [self.filters(group) | {"id": group.id} for group in view.groups]
        # A key that nobody has gives an empty list, which still filters.
        given = [name for name, value in per_group[0].items() if value is not None]
        start = next(name for name in self.starts if name in given)
        conditions = [
            self.starts[start],
            "x.order >= $since AND x.order < $before",
            self.shown or (standing("x") if query.by_start else visible("x", view)),
            *(test for name, test in self.tests.items() if name in given),
        ]
        as_of = to_microseconds(view.as_of)
        until = to_microseconds(query.until) if query.until else OPEN if query.by_start else as_of + 1
        parameters = {
            "per_group": per_group,
            "since": sortable(to_microseconds(query.since)) if query.since else "",
            "before": min(sortable(until), before or sortable(until)),
            "ending_after": EARLIEST if query.by_start or view.is_past else as_of,
        }
        return " AND ".join(conditions), start, parameters | scope(view) | self.parameters


def list_episodes(
    reader: Reader, view: View, query: EpisodeQuery, before: str | None
) -> list[tuple[str, Episode]]:
    """One more than the limit, each with its position in the list."""
    rows = select_episodes(reader, view, query).page(before, episode_shape("x", view))
    return [(row["order"], to_episode(row)) for row in rows]


def select_episodes(reader: Reader, view: View, query: EpisodeQuery) -> Selection:
    """Tags and metadata are the index's work."""

    def filters(group: Group) -> Row:
        return {
            "facet": query.facet and keys.facet_key(group.id, query.facet),
            "source": query.source_id and keys.exact_key(group.id, query.source_id),
            "type": query.type and keys.term_in(group.id, query.type),
        }

    return Selection(reader, view, query, filters, _EPISODE_STARTS, _EPISODE_TESTS)


def read_listed(reader: Reader, view: View, query: Period, ids: list[str]) -> list[tuple[str, Episode]]:
    """A page that the index chose."""
    [row] = reader.read(
        f"""UNWIND $ids AS id MATCH (x:Episodic {{uuid: id}}) USING INDEX x:Episodic(uuid)
        WHERE {standing("x") if query.by_start else visible("x", view)}
        WITH x ORDER BY x.order DESC RETURN collect({episode_shape("x", view)}) AS items""",
        ids=ids,
        **scope(view),
    )
    return [(item["order"], to_episode(item)) for item in row["items"]]


def list_facts(reader: Reader, view: View, query: FactQuery, before: str | None) -> list[tuple[str, Fact]]:
    """One more than the limit, each with its position in the list."""
    rows = select_facts(reader, view, query).page(before, fact_shape("x", view))
    return [(row["order"], to_fact(row)) for row in rows]


def select_facts(reader: Reader, view: View, query: FactQuery) -> Selection:
    def filters(group: Group) -> Row:
        asked = {
            "subject": (query.subject, query.subject_key),
            "object": (query.object, query.object_key),
            "entity": (query.entity, None),
        }
        meant = {
            role: entities_meant(reader, view, group, *pair) for role, pair in asked.items() if any(pair)
        }
        return {role: [keys.entity_key(group.id, *each) for each in same] for role, same in meant.items()} | {
            "slot": [keys.slot_key(group.id, each, query.predicate) for each in meant["subject"]]
            if query.predicate and "subject" in meant
            else None,
            "source": query.source_id and keys.exact_key(group.id, query.source_id),
            "predicate": query.predicate and keys.term_in(group.id, query.predicate),
        }

    tests = _FACT_TESTS | {"id": asserted("x", query.denials)}
    return Selection(reader, view, query, filters, _FACT_STARTS, tests, {"source_id": query.source_id})
