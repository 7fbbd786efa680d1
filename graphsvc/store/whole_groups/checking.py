"""Reading a group for `check`, a page at a time. Nothing here takes a stored value to be well formed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphsvc.model.entities import Entity
from graphsvc.model.invariants import EpisodeItem, FactItem, Timeline
from graphsvc.model.times import OPEN
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader, Row
from graphsvc.store.groups import GroupTransaction

_INSTANTS, _TEXTS = "LIST<INTEGER NOT NULL>", "LIST<STRING NOT NULL>"
_ITEM_TYPES = {
    **dict.fromkeys(("uuid", "name"), "STRING"),
    **dict.fromkeys(("from_us", "to_us", "known_from", "known_to"), "INTEGER"),
    **dict.fromkeys(("valid_at", "created_at"), "ZONED DATETIME"),
    **dict.fromkeys(("ends", "ends_known"), _INSTANTS),
    **dict.fromkeys(("end_rules", "end_causes"), _TEXTS),
}
_EPISODE_TYPES = _ITEM_TYPES | {
    **dict.fromkeys(("content", "author", "metadata", "chain", "turn", "original_id"), "STRING"),
    "entity_edges": _TEXTS,
    "content_embedding": "ANY",
}
_FACT_TYPES = _ITEM_TYPES | {
    **dict.fromkeys(("fact", "slot_key", "triple_key", "written_subject", "written_object"), "STRING"),
    "episodes": _TEXTS,
    "fact_embedding": "ANY",
}
_EPISODES = "MATCH (x:Episodic {group_id: $group}) USING INDEX x:Episodic(group_id, order)"
_FACTS = "MATCH ()-[x:RELATES_TO {group_id: $group}]->() USING INDEX x:RELATES_TO(group_id, order)"
_PAGE = "WHERE x.order > $after WITH x ORDER BY x.group_id, x.order LIMIT $limit"
_CROSSINGS = """COLLECT {
    MATCH (x)-[r]-(other) WHERE coalesce(r.group_id <> $group OR other.group_id <> $group, true)
    RETURN DISTINCT type(r)
}"""


@dataclass(frozen=True)
class Family:
    """Items whose ends bear on each other: a chain, a single-valued slot, or facts with equal parts."""

    kind: str
    key: str
    size: int


def next_group_id(reader: Reader, after: str) -> str | None:
    """Also the id of a group that has items and no record."""
    [row] = reader.read(
        """CALL () {
            MATCH (x:Group) WHERE x.group_id > $after RETURN x.group_id AS id ORDER BY id LIMIT 1
          UNION
            MATCH (x:Entity) WHERE x.group_id > $after RETURN x.group_id AS id ORDER BY id LIMIT 1
          UNION
            MATCH (x:Episodic) USING INDEX x:Episodic(group_id, order)
            WHERE x.group_id > $after AND x.order IS NOT NULL RETURN x.group_id AS id ORDER BY id LIMIT 1
        }
        RETURN min(id) AS id""",
        after=after,
    )
    return None if row["id"] is None else str(row["id"])


def has_items_without_record(reader: Reader, group_id: str) -> bool:
    """The record is sought before and after the items, since a group may be made or deleted meanwhile."""
    record = "MATCH (:Group {group_id: $group}) RETURN 1 AS found"
    items = f"""MATCH (:Entity {{group_id: $group}}) RETURN 1 AS found LIMIT 1
        UNION {_EPISODES} WHERE x.order > '' RETURN 1 AS found LIMIT 1"""
    found = [bool(reader.read(query, group=group_id)) for query in (record, items, record)]
    return found == [False, True, False]


def episode_page(tx: GroupTransaction, after: str, limit: int) -> list[EpisodeItem]:
    rows = tx.read(
        f"""{_EPISODES} {_PAGE} {_well_formed(_EPISODE_TYPES)}
        WITH x, missing, CASE WHEN missing = [] THEN x.entity_edges ELSE [] END AS listed
        CALL (x, listed) {{
            UNWIND listed AS id
            WITH COLLECT {{
                MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
                WHERE f.group_id = $group AND f.episodes = [x.uuid] RETURN f
            }} AS edges
            WITH edges, [f IN edges WHERE f.known_to = {OPEN}] AS standing,
                x.known_to = {OPEN} AND all(f IN edges WHERE f.replaced IS NULL) AS is_due
            RETURN count(CASE WHEN edges = [] THEN 1 END) AS lost_facts,
                count(CASE WHEN edges <> [] AND size(standing) <> toInteger(is_due) THEN 1 END)
                    AS unmatched_facts,
                collect([f IN standing | [startNode(f), endNode(f)]][0]) AS pairs
        }}
        WITH *, [(x)-[m:MENTIONS]->(n) WHERE m.known_to = {OPEN} | n] AS mentioned
        RETURN {_item("x", "null")} AS item, {_CROSSINGS} AS crossings, lost_facts, unmatched_facts,
            size([pair IN pairs WHERE any(n IN pair WHERE NOT n IN mentioned)]) AS unmentioned,
            COUNT {{
                MATCH (twin:Episodic {{uuid: x.uuid}}) USING INDEX twin:Episodic(uuid) WHERE twin <> x
            }} AS twins,
            coalesce(x.known_to = {OPEN} AND x.extraction_status <> 'done', false) AS awaits_job""",
        after=after,
        limit=limit,
    )
    items = [_item_fields(row.pop("item")) | row for row in rows]
    jobs = tx.read(
        "UNWIND $keys AS key MATCH (j:Job {key: key}) RETURN j.episode_id AS id",
        keys=[keys.exact_key(tx.group.id, item["id"]) for item in items],
    )
    queued = {job["id"] for job in jobs}
    return [EpisodeItem(**item, has_job=item["id"] in queued) for item in items]


def fact_page(tx: GroupTransaction, after: str, limit: int) -> list[FactItem]:
    rows = tx.read(
        f"""{_FACTS} {_PAGE} {_well_formed(_FACT_TYPES)}
        WITH x, missing, COLLECT {{
            MATCH (e:Episodic {{uuid: head([] + x.episodes)}}) USING INDEX e:Episodic(uuid)
            WHERE e.group_id = $group AND x.uuid IN [] + e.entity_edges RETURN e
        }}[0] AS e
        RETURN {_item("e", "[x.uuid]")} AS item, e IS NOT NULL AS is_listed,
            x.name AS predicate, [n IN [startNode(x), endNode(x)] | [n.name, n.external_key]] AS entities,
            [x.slot_key, x.triple_key] AS keys""",
        after=after,
        limit=limit,
    )
    return [
        FactItem(
            **_item_fields(row["item"]),
            is_listed=row["is_listed"],
            is_on_its_entities=row["keys"] == _keys_of(tx.group.id, str(row["predicate"]), row["entities"]),
        )
        for row in rows
    ]


def entity_page(tx: GroupTransaction, after: str, limit: int) -> list[tuple[str, str, list[str]]]:
    """Each one's position, its id, and the types of its relationships that leave the group."""
    rows = tx.read(
        f"""MATCH (x:Entity {{group_id: $group}}) USING INDEX x:Entity(group_id, key)
        WHERE x.key > $after WITH x ORDER BY x.group_id, x.key LIMIT $limit
        RETURN x.key AS position, x.uuid AS id, {_CROSSINGS} AS crossings""",
        after=after,
        limit=limit,
    )
    return [(row["position"], str(row["id"]), row["crossings"]) for row in rows]


def chains_led_from(tx: GroupTransaction, after: str, limit: int) -> list[Family]:
    """The chains whose first entry in the index is on this page, so that each is met once."""
    members = "MATCH (m:Episodic {chain: key}) USING INDEX m:Episodic(chain, to_us)"
    return _led(tx, f"{_EPISODES} {_PAGE} WITH x, x.chain AS key", members, "chain", after, limit)


def slots_led_from(tx: GroupTransaction, after: str, limit: int) -> list[Family]:
    """The same for facts: by slot where the predicate is single-valued, and otherwise by equal parts."""
    families = []
    for kind, negation in (("slot_key", ""), ("triple_key", "NOT")):
        page = f"{_FACTS} {_PAGE} WITH x, x.{kind} AS key WHERE {negation} x.predicate_key IN $single_valued"
        members = f"MATCH ()-[m:RELATES_TO {{{kind}: key}}]->() USING INDEX m:RELATES_TO({kind}, to_us)"
        families += _led(tx, page, members, kind, after, limit)
    return families


def _led(tx: GroupTransaction, page: str, members: str, kind: str, after: str, limit: int) -> list[Family]:
    members = f"{members} WHERE m.to_us <= {OPEN} AND m.group_id = $group"
    rows = tx.read(
        f"""{page}
        WITH x, key WHERE x = COLLECT {{ {members} RETURN m ORDER BY m.{kind}, m.to_us LIMIT 1 }}[0]
        RETURN key, COUNT {{ {members} }} AS size""",
        single_valued=[keys.term_in(tx.group.id, name) for name in tx.group.resource.single_valued],
        after=after,
        limit=limit,
    )
    return [Family(kind, **row) for row in rows]


def counters(tx: GroupTransaction) -> Mapping[str, int | None]:
    [row] = tx.read("MATCH (g:Group {group_id: $group}) RETURN g.episodes AS episodes, g.facts AS facts")
    return row


def count_standing(reader: Reader, group_id: str, at: int) -> Mapping[str, int]:
    """The episodes and facts that stood at a record time."""
    stood = "WHERE x.order > '' AND x.known_from <= $known AND x.known_to > $known"
    [row] = reader.read(
        f"RETURN COUNT {{ {_EPISODES} {stood} }} AS episodes, COUNT {{ {_FACTS} {stood} }} AS facts",
        group=group_id,
        known=at,
    )
    return row


def _well_formed(types: dict[str, str]) -> str:
    tests = [(name, f"x.{name} IS :: {kind} NOT NULL") for name, kind in types.items()]
    tests.append(("invalid_at", "x.invalid_at IS :: ZONED DATETIME"))
    tests += [
        (f"{name} for each past end", f"size([] + x.{name}) = size([] + x.ends_known)")
        for name in ("ends", "end_rules", "end_causes")
    ]
    failed = ", ".join(f"CASE WHEN NOT {test} THEN '{name}' END" for name, test in tests)
    return f"WITH x, [name IN [{failed}] WHERE name IS NOT NULL] AS missing"


def _item(episode: str, facts: str) -> str:
    """`episode` is the item's own, and `facts` is what a SUPERSEDES edge that ends the item would name."""
    return f"""{{id: x.uuid, position: x.order, missing: missing,
        timeline: CASE WHEN missing = [] THEN [{_microseconds("x.valid_at")},
            coalesce({_microseconds("x.invalid_at")}, {OPEN}),
            x.from_us, x.to_us, x.known_from, x.known_to, x.ends_known, x.ends] END,
        lacks_supersede: CASE WHEN missing = [] AND x.known_to = {OPEN}
            AND x.end_rules[-1] IN ['change', 'single_valued', 'closed']
            AND x.end_causes[-1] <> {episode}.uuid
        THEN NOT EXISTS {{
            MATCH ({episode})<-[s:SUPERSEDES {{known_to: {OPEN}}}]-(cause)
            WHERE cause.uuid = x.end_causes[-1] AND coalesce(s.facts, []) = coalesce({facts}, [])
        }} ELSE false END}}"""


def _microseconds(time: str) -> str:
    # Before 1970, epochSeconds rounds up.
    return f"{time}.epochMillis * 1000 + {time}.microsecond % 1000"


def _item_fields(item: Row) -> dict[str, Any]:
    return item | {"id": str(item["id"]), "timeline": item["timeline"] and Timeline(*item["timeline"])}


def _keys_of(group_id: str, predicate: str, entities: list[list[Any]]) -> list[str]:
    subject, target = (Entity(str(name), key and str(key)) for name, key in entities)
    return [
        keys.slot_key(group_id, subject, predicate),
        keys.triple_key(group_id, subject, predicate, target),
    ]
