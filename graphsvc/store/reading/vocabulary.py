"""The spellings that a group already uses for its entities and predicates."""

from collections.abc import Iterable
from itertools import product

from graphsvc.access.views import View
from graphsvc.model.times import OPEN
from graphsvc.store.database import Reader, Row
from graphsvc.store.namesakes import bearers_keys, indexed_keys
from graphsvc.store.visibility import scope, visible


def existing_names(reader: Reader, view: View, names: Iterable[str]) -> list[str]:
    """The stored spelling of each name that a standing fact has, ended or not. One seek for each."""
    wanted = indexed_keys(reader, view.groups, [(group.id, name) for name in names for group in view.groups])
    if not wanted:
        return []
    rows = reader.read(
        f"""UNWIND $keys AS key MATCH (n:Entity {{key: key}})
        WHERE EXISTS {{ (n)-[:RELATES_TO {{known_to: {OPEN}}}]-() }} RETURN DISTINCT n.name AS name""",
        keys=wanted,
    )
    return [row["name"] for row in rows]


def facts_between(reader: Reader, view: View, pairs: Iterable[tuple[str, str]]) -> list[Row]:
    """For each subject and object, the standing facts that join them and state no end."""
    pairs, wanted = list(pairs), list[Row]()
    for group in view.groups if pairs else ():
        resolve = group.aliases.resolve
        named = bearers_keys(reader, group, (resolve(name) for pair in pairs for name in pair))
        wanted += [
            {"subject": subject, "object": target, "keys": list(ends)}
            for subject, target in pairs
            for ends in product(named[resolve(subject)], named[resolve(target)])
        ]
    if not wanted:
        return []
    return reader.read(
        f"""UNWIND $pairs AS pair
        MATCH (a:Entity {{key: pair.keys[0]}}), (b:Entity {{key: pair.keys[1]}})
        MATCH (a)-[f:RELATES_TO {{known_to: {OPEN}}}]->(b) WHERE f.stated_end_us IS NULL AND f.weight >= 0
        RETURN DISTINCT pair.subject AS subject, f.name AS predicate, pair.object AS object,
            f.fact AS sentence""",
        pairs=wanted,
    )


def visible_entities(reader: Reader, view: View, names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those of these (group id, name) pairs that a visible fact has, in their stored spellings."""
    rows = reader.read(
        f"""UNWIND $keys AS key MATCH (n:Entity {{key: key}})
        WHERE EXISTS {{ (n)-[f:RELATES_TO]-() WHERE {visible("f", view)} }}
        RETURN n.group_id AS group_id, n.name AS name""",
        keys=indexed_keys(reader, view.groups, names),
        **scope(view),
    )
    return [(row["group_id"], row["name"]) for row in rows]
