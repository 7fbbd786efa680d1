"""Walking the graph over visible facts."""

from itertools import product

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.episodes import Fact
from graphsvc.model.entities import Entity
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader, Row
from graphsvc.store.namesakes import bearers, keyed_entities
from graphsvc.store.shapes import fact_shape, to_fact
from graphsvc.store.visibility import asserted, scope, visible


def entities_meant(
    reader: Reader, view: View, group: Group, name: str | None, key: str | None = None
) -> list[Entity]:
    """What a read means by a name, a key, or both."""
    if name is None:
        return keyed_entities(reader, group, with_keys=[key or ""])
    name = view.aliases(group).resolve(name)
    return [Entity(name, key)] if key else bearers(reader, group, [name])[name]


def _keys_meant(reader: Reader, view: View, group: Group, entity: Entity) -> list[str]:
    return [keys.entity_key(group.id, *each) for each in entities_meant(reader, view, group, *entity)]


def find_entities(reader: Reader, view: View, entity: Entity) -> list[Row]:
    """Each that a visible fact touches, in any group."""
    return reader.read(
        f"""UNWIND $keys AS key MATCH (n:Entity {{key: key}})
        WHERE EXISTS {{ (n)-[f:RELATES_TO]-() WHERE {visible("f", view)} }}
        RETURN n.key AS indexed, n.uuid AS id, n.name AS name, n.external_key AS key,
            n.group_id AS group_id""",
        keys=[key for group in view.groups for key in _keys_meant(reader, view, group, entity)],
        **scope(view),
    )


def entity_by_id(reader: Reader, view: View, entity_id: str) -> tuple[Entity, str] | None:
    """With its stored group id."""
    rows = reader.read(
        """MATCH (n:Entity {uuid: $id}) USING INDEX n:Entity(uuid)
        WHERE n.group_id IN $groups AND n.known_from <= $known
        RETURN n.name AS name, n.external_key AS key, n.group_id AS group""",
        id=entity_id,
        **scope(view),
    )
    return (Entity(rows[0]["name"], rows[0]["key"]), rows[0]["group"]) if rows else None


def facts_around(
    reader: Reader, view: View, frontier: list[str], *, seen: list[str], denials: bool, limit: int
) -> list[tuple[Fact, list[Row]]]:
    """The newest unseen facts on some entities, each with its two entities."""
    rows = reader.read(
        f"""UNWIND $frontier AS key MATCH (:Entity {{key: key}})-[f:RELATES_TO]-()
        WHERE {visible("f", view)} AND {asserted("f", denials)} AND NOT f.uuid IN $seen
        WITH DISTINCT f ORDER BY f.order DESC LIMIT $limit
        RETURN {fact_shape("f", view)} AS fact,
            [n IN [startNode(f), endNode(f)] | n {{.name, id: n.uuid, indexed: n.key, key: n.external_key}}]
            AS entities""",
        frontier=frontier,
        seen=seen,
        limit=limit,
        **scope(view),
    )
    return [(to_fact(row["fact"]), row["entities"]) for row in rows]


def shortest_paths(
    reader: Reader, view: View, start: Entity, to: Entity, *, depth: int, denials: bool, limit: int
) -> list[tuple[list[str], list[Fact]]]:
    """The shortest paths in each group, whichever way their facts point."""
    pairs = [
        [a, b]
        for group in view.groups
        for a, b in product(_keys_meant(reader, view, group, start), _keys_meant(reader, view, group, to))
        if a != b
    ]
    rows = reader.read(
        f"""UNWIND $pairs AS pair MATCH (a:Entity {{key: pair[0]}}), (b:Entity {{key: pair[1]}})
        CALL (a, b) {{
            MATCH path = allShortestPaths((a)-[:RELATES_TO*..{depth:d}]-(b))
            WHERE all(f IN relationships(path) WHERE {visible("f", view)} AND {asserted("f", denials)})
            RETURN path LIMIT $limit
        }}
        WITH path ORDER BY length(path), [f IN relationships(path) | f.order] LIMIT $limit
        RETURN [n IN nodes(path) | n.name] AS names,
            [f IN relationships(path) | {fact_shape("f", view)}] AS facts""",
        pairs=pairs,
        limit=limit,
        **scope(view),
    )
    return [(row["names"], list(map(to_fact, row["facts"]))) for row in rows]


def summarise_entities(
    reader: Reader, view: View, ranked_keys: list[str], *, limit: int, facts: int
) -> list[tuple[str, Entity, list[Fact]]]:
    """The first of these entities that have a visible fact: each with its id and newest facts."""
    rows = reader.read(
        f"""UNWIND range(0, size($keys) - 1) AS rank MATCH (n:Entity {{key: $keys[rank]}})
        WHERE EXISTS {{ (n)-[f:RELATES_TO]-() WHERE {visible("f", view)} }}
        WITH n, rank ORDER BY rank LIMIT $limit
        RETURN n.uuid AS id, [n.name, n.external_key] AS entity, COLLECT {{
            MATCH (n)-[f:RELATES_TO]-() WHERE {visible("f", view)}
            WITH DISTINCT f ORDER BY f.order DESC LIMIT $facts RETURN {fact_shape("f", view)}
        }} AS facts ORDER BY rank""",
        keys=ranked_keys,
        limit=limit,
        facts=facts,
        **scope(view),
    )
    return [(row["id"], Entity(*row["entity"]), list(map(to_fact, row["facts"]))) for row in rows]
