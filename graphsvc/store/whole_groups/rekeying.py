"""Bringing stored entities under today's `name_key`, which joins spellings that the first one kept apart."""

from collections import defaultdict

from graphsvc.model.entities import Entity
from graphsvc.model.names import name_key, text_key
from graphsvc.model.times import OPEN
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Database
from graphsvc.store.groups import GroupTransaction

_KEYS_VERSION = 2
_BEYOND_ASCII = r"(?s).*[^\x00-\x7F].*"


def names_to_rekey(database: Database) -> dict[str, list[str]] | None:
    """By group, the names of entities and aliases whose key has changed. None once that has been seen to."""
    if database.read("MATCH (s:Graphsvc {name_keys: $version}) RETURN 1 AS done", version=_KEYS_VERSION):
        return None
    rows = database.read(
        """MATCH (n:Entity) WHERE n.name =~ $pattern RETURN n.group_id AS group, n.name AS name
        UNION MATCH (a:Alias) WHERE a.alias =~ $pattern RETURN a.group_id AS group, a.alias AS name""",
        pattern=_BEYOND_ASCII,
    )
    names = defaultdict(list)
    for row in rows:
        if name_key(row["name"]) != text_key(row["name"]):
            names[row["group"]].append(row["name"])
    return names


def note_rekeyed(database: Database) -> None:
    database.change_schema("MATCH (s:Graphsvc) SET s.name_keys = $version", version=_KEYS_VERSION)


def rekey_entity(tx: GroupTransaction, name: str) -> None:
    """Of two entities that now share a key, the older takes the other's edges, with all their history."""
    key = keys.entity_key(tx.group.id, name)
    kept = tx.write(
        f"""MATCH (n:Entity) WHERE n.key IN $keys WITH n ORDER BY n.known_from, n.uuid
        WITH collect(n) AS found WHERE size(found) > 0 WITH found[0] AS kept, found[1..] AS others
        CALL (kept, others) {{
            UNWIND others AS other
            CALL (kept, other) {{
                MATCH (other)-[f:RELATES_TO]-() WITH DISTINCT f
                WITH f, [n IN [startNode(f), endNode(f)] | CASE WHEN n = other THEN kept ELSE n END] AS ends
                WITH f, ends[0] AS s, ends[1] AS o
                CREATE (s)-[copy:RELATES_TO]->(o) SET copy = properties(f)
            }}
            CALL (kept, other) {{
                MATCH (e)-[m:MENTIONS]->(other)
                WHERE NOT EXISTS {{ (e)-[:MENTIONS {{known_from: m.known_from, known_to: {OPEN}}}]->(kept) }}
                CREATE (e)-[copy:MENTIONS]->(kept) SET copy = properties(m)
            }}
            DETACH DELETE other
        }}
        RETURN kept.uuid AS id""",
        keys=[keys.first_entity_key(tx.group.id, name), key],
    )
    if not kept:
        return
    tx.touch_all()
    edges = tx.write(
        """MATCH (n:Entity {uuid: $id}) WHERE n.group_id = $group SET n.key = $key
        WITH n MATCH (n)-[f:RELATES_TO]-() WITH DISTINCT f
        RETURN elementId(f) AS id, startNode(f).name AS subject, f.name AS predicate,
            endNode(f).name AS object""",
        id=kept[0]["id"],
        key=key,
    )
    tx.write(
        """UNWIND $rows AS row MATCH ()-[f:RELATES_TO]->() WHERE elementId(f) = row[0]
        SET f.slot_key = row[1], f.triple_key = row[2]""",
        rows=[
            [
                edge["id"],
                keys.slot_key(tx.group.id, Entity(edge["subject"]), edge["predicate"]),
                keys.triple_key(
                    tx.group.id, Entity(edge["subject"]), edge["predicate"], Entity(edge["object"])
                ),
            ]
            for edge in edges
        ],
    )
