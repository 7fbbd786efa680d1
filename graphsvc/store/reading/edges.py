"""Reading a group's visible facts in bulk."""

from collections.abc import Generator, Iterable
from contextlib import closing

from graphsvc.access.views import View
from graphsvc.contract.episodes import Fact
from graphsvc.model.edges import Edge
from graphsvc.model.names import term_key
from graphsvc.model.order import instant_of
from graphsvc.model.times import OPEN, Instant
from graphsvc.store.database import Database, Reader, Row
from graphsvc.store.namesakes import indexed_keys
from graphsvc.store.shapes import fact_shape, to_fact
from graphsvc.store.visibility import end, scope, visible


def all_edges(database: Database, view: View) -> Generator[Edge]:
    """Of a view's one group, as they are wanted."""
    [group] = view.groups
    rows = database.stream(
        f"""MATCH (s)-[f:RELATES_TO {{group_id: $id}}]->(o) USING INDEX f:RELATES_TO(group_id, order)
        WHERE f.order > '' AND {visible("f", view)} RETURN {_edge_shape(view)} AS edge""",
        id=group.id,
        **scope(view),
    )
    with closing(rows):
        yield from map(_to_edge, rows)


def edges_around(reader: Reader, view: View, names: Iterable[str]) -> list[Edge]:
    """Those of `all_edges` that touch these entities, oldest first."""
    [group] = view.groups
    rows = reader.read(
        f"""UNWIND $keys AS key MATCH (n:Entity {{key: key}})-[f:RELATES_TO]-() USING INDEX n:Entity(key)
        WHERE {visible("f", view)}
        WITH DISTINCT f WITH f, startNode(f) AS s, endNode(f) AS o RETURN {_edge_shape(view)} AS edge""",
        keys=indexed_keys(reader, [group], [(group.id, name) for name in names]),
        **scope(view),
    )
    return sorted(map(_to_edge, rows))


def visible_facts(reader: Reader, view: View, ids: Iterable[str]) -> dict[str, Fact]:
    rows = reader.read(
        f"""UNWIND $ids AS id MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE {visible("f", view)} RETURN {fact_shape("f", view)} AS fact""",
        ids=list(set(ids)),
        **scope(view),
    )
    return {row["fact"]["uuid"]: to_fact(row["fact"]) for row in rows}


def episode_dates(reader: Reader, view: View, ids: Iterable[str]) -> dict[str, Instant]:
    """Leaves out an undated episode with given facts: that is how old facts are filled in."""
    rows = reader.read(
        """UNWIND $ids AS id MATCH (e:Episodic {uuid: id}) USING INDEX e:Episodic(uuid)
        WHERE e.group_id IN $groups
        RETURN id, e.from_us AS start, e.turn AS turn, e.extraction_method AS method""",
        ids=list(set(ids)),
        **scope(view),
    )
    return {
        r["id"]: r["start"] for r in rows if r["method"] != "given" or r["start"] != instant_of(r["turn"])
    }


def _edge_shape(view: View) -> str:
    return f"""[f.order, f.uuid, s.name, f.name, o.name, f.weight < 0, f.from_us, {end("f", view)} < {OPEN},
        f.episodes[0], f.subject_type, f.object_type, s.external_key, o.external_key]"""


def _to_edge(row: Row) -> Edge:
    order, id, subject, predicate, *rest = row["edge"]
    return Edge(order, id, subject, term_key(predicate), *rest)
