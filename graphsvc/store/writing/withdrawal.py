"""Taking episodes and facts out of today's graph: by retraction, correction, an alias, or erasure."""

from collections import defaultdict

from graphsvc.model.entities import Entity, meant_key
from graphsvc.model.names import name_key
from graphsvc.model.times import OPEN
from graphsvc.model.versions import FactVersion
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Row
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.namesakes import keyed_entities
from graphsvc.store.writing.recording import MERGE_ENTITIES, end_keys, entity_rows, slot_keys
from graphsvc.store.writing.spans import AffectedFact, as_affected


def _closed(item: str) -> str:
    return f"""{item}.known_to = $at, {item}.to_us = {item}.from_us, {item}.invalid_at = {item}.valid_at,
        {item}.expired_at = $at_time"""


def withdraw_episodes(tx: GroupTransaction, corrections: dict[str, str | None]) -> None:
    """Takes each standing episode's id, with its correction's id or None."""
    tx.touch(corrections)
    tx.write(
        f"""UNWIND $rows AS row
        MATCH (e:Episodic {{uuid: row[0]}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        SET {_closed("e")}, e.corrected_by = row[1]
        WITH e, row CALL (e) {{
            MATCH (e)<-[s:SUPERSEDES {{known_to: {OPEN}}}]-() SET s.known_to = $at, s.expired_at = $at_time
        }}
        CALL (e, row) {{
            MATCH (new:Episodic {{uuid: row[1]}}) USING INDEX new:Episodic(uuid) WHERE new.group_id = $group
            CREATE (new)-[:SUPERSEDES {{kind: 'correction', reason: new.reason, group_id: $group,
                valid_at: new.valid_at, from_us: new.from_us, created_at: $at_time, known_from: $at,
                known_to: {OPEN}}}]->(e)
        }}
        UNWIND e.entity_edges AS id
        MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND f.known_to = {OPEN}
        SET {_closed("f")}
        WITH count(f) AS facts
        MATCH (g:Group {{group_id: $group}})
        SET g.episodes = g.episodes - size($rows), g.facts = g.facts - facts""",
        rows=[list(pair) for pair in corrections.items()],
    )


def withdraw_facts(tx: GroupTransaction, episode_ids: list[str]) -> None:
    """Close the facts of episodes that stand, to make room for others."""
    tx.touch(episode_ids)
    tx.write(
        f"""UNWIND $ids AS wanted
        MATCH (e:Episodic {{uuid: wanted}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        CALL (e) {{
            MATCH (e)<-[s:SUPERSEDES {{known_to: {OPEN}}}]-() WHERE s.facts IS NOT NULL
            SET s.known_to = $at, s.expired_at = $at_time
        }}
        CALL (e) {{ MATCH (e)-[m:MENTIONS {{known_to: {OPEN}}}]->() SET m.known_to = $at }}
        UNWIND e.entity_edges AS id
        MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND f.known_to = {OPEN}
        SET {_closed("f")}, f.replaced = true
        WITH count(f) AS facts MATCH (g:Group {{group_id: $group}}) SET g.facts = g.facts - facts""",
        ids=episode_ids,
    )


def move_facts(tx: GroupTransaction, facts: list[FactVersion], old_name: str) -> list[AffectedFact]:
    """Put facts on the entities that their names now resolve to; return both their old and new places.

    The old edge is closed and kept, so that an earlier `known_at` finds the graph as it was.
    """
    group = tx.group
    ends = _ends_under_aliases(tx, facts)
    rows: list[Row] = [
        {"id": fact.id, "keys": slot_keys(group.id, ends[fact.id], fact.predicate)}
        | end_keys(group.id, ends[fact.id])
        for fact in facts
    ]
    moved = tx.write(
        f"""CALL () {{ {MERGE_ENTITIES} }}
        UNWIND $rows AS row
        MATCH ()-[old:RELATES_TO {{uuid: row.id}}]->() USING INDEX old:RELATES_TO(uuid)
        WHERE old.group_id = $group AND old.known_to = {OPEN} AND old.triple_key <> row.keys.triple_key
        MATCH (s:Entity {{key: row.subject}}), (o:Entity {{key: row.object}})
        MATCH (e:Episodic {{uuid: old.episodes[0]}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        CREATE (s)-[f:RELATES_TO]->(o)
        SET f = properties(old), f += row.keys, f.known_from = $at, f.ends_known = [$at],
            f.ends = old.ends[-1..], f.end_causes = old.end_causes[-1..], f.end_rules = old.end_rules[-1..],
            f.expired_at = CASE WHEN old.invalid_at IS NOT NULL THEN $at_time END
        SET {_closed("old")}, old.moved = true
        FOREACH (n IN [s, o] | MERGE (e)-[m:MENTIONS {{known_to: {OPEN}}}]->(n)
            ON CREATE SET m.uuid = randomUUID(), m.group_id = $group, m.created_at = $at_time,
                m.known_from = $at)
        RETURN e.uuid AS episode_id, [{as_affected("old")}, {as_affected("f")}] AS places""",
        entities=entity_rows(group, ((entity, None) for pair in ends.values() for entity in pair)),
        rows=rows,
    )
    tx.touch(row["episode_id"] for row in moved)
    staying: dict[str, list[str]] = defaultdict(list)
    for fact, row in zip(facts, rows, strict=True):
        staying[fact.episode_id] += [row["subject"], row["object"]]
    tx.write(
        f"""UNWIND $rows AS row MATCH (e:Episodic {{uuid: row[0]}}) USING INDEX e:Episodic(uuid)
        MATCH (e)-[m:MENTIONS {{known_to: {OPEN}}}]->(n)
        WHERE coalesce(n.namesake_key, n.key) = $key AND NOT n.key IN row[1] SET m.known_to = $at""",
        rows=[[id, staying[id]] for id in {row["episode_id"] for row in moved}],
        key=keys.entity_key(group.id, old_name),
    )
    return [AffectedFact(*place) for row in moved for place in row["places"]]


def _ends_under_aliases(tx: GroupTransaction, facts: list[FactVersion]) -> dict[str, tuple[Entity, Entity]]:
    """A bare name that now leads to another name means what that one would, if it were written now."""
    resolve = tx.group.aliases.resolve
    if not tx.group.has_keys:
        return {f.id: (Entity(resolve(f.subject)), Entity(resolve(f.object))) for f in facts}
    rows = tx.read(
        f"""UNWIND $ids AS id MATCH (s)-[f:RELATES_TO {{uuid: id}}]->(o) USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND f.known_to = {OPEN}
        RETURN id, [f.written_subject, f.written_subject_key, s.name, s.external_key] AS subject,
            [f.written_object, f.written_object_key, o.name, o.external_key] AS object""",
        ids=[fact.id for fact in facts],
    )
    ends = [row[end] for row in rows for end in ("subject", "object")]
    written = [Entity(resolve(name), key) for name, key, *_ in ends]
    borne: dict[str, set[str]] = defaultdict(set)
    stored = keyed_entities(tx.transaction, tx.group, names=(e.name for e in written), standing=True)
    for name, key in (*stored, *written):
        if key:
            borne[name_key(name)].add(key)

    def end(spelling: str, key: str | None, old_name: str, old_key: str | None) -> Entity:
        name = resolve(spelling)
        stays = name_key(name) == name_key(old_name)
        return Entity(name, old_key if stays else key or meant_key(borne[name_key(name)]))

    return {row["id"]: (end(*row["subject"]), end(*row["object"])) for row in rows}


def erase_episodes(tx: GroupTransaction, ids: list[str]) -> None:
    """Delete episodes that no longer stand, with their facts and whatever only they named."""
    tx.touch(ids)
    tx.has_erased = True
    tx.write(
        """UNWIND $ids AS id
        MATCH (e:Episodic {uuid: id}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        WITH e, [(e)-[:MENTIONS]->(n) | n] AS entities
        CALL (e) {
            UNWIND e.entity_edges AS fact
            MATCH ()-[f:RELATES_TO {uuid: fact}]->() USING INDEX f:RELATES_TO(uuid) WHERE f.group_id = $group
            DELETE f
        }
        DETACH DELETE e
        WITH collect(entities) AS named UNWIND named AS entities UNWIND entities AS n
        WITH DISTINCT n WHERE NOT EXISTS { (n)--() } DELETE n""",
        ids=ids,
    )
    tx.write(
        """MATCH (r:Review {group_id: $group, status: 'pending'})
        WHERE r.order > '' AND any(id IN r.evidence WHERE id IN $ids) DELETE r""",
        ids=ids,
    )
