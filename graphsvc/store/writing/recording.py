"""Putting episodes and facts into the graph. Each starts with its stated end; `spans` moves it."""

import json
from collections.abc import Iterable

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode
from graphsvc.contract.writes import IN_PART
from graphsvc.model.ends import End, stated_end
from graphsvc.model.entities import Entity
from graphsvc.model.names import TYPE_LABELS
from graphsvc.model.order import order
from graphsvc.model.times import OPEN, Instant, end_time, from_microseconds, to_microseconds
from graphsvc.model.versions import new_id
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Row
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.namesakes import note_keys
from graphsvc.store.writing.new_items import EpisodeFacts, NewEpisode

_SET_LABEL = " ".join(
    f"FOREACH (_ IN CASE WHEN n.known_from = $at AND n.type = '{label.lower()}' THEN [1] END | SET n:{label})"
    for label in TYPE_LABELS
)
MERGE_ENTITIES = f"""UNWIND $entities AS entity
    MERGE (n:Entity {{key: entity.key}})
    ON CREATE SET n += entity, n.group_id = $group, n.summary = '', n.created_at = $at_time,
        n.known_from = $at
    {_SET_LABEL}"""


def record_episodes(tx: GroupTransaction, episodes: list[NewEpisode]) -> None:
    tx.touch(new.episode.id for new in episodes)
    tx.write(
        """CALL () {
            UNWIND $rows AS row
            CREATE (e:Episodic) SET e = row.properties
            WITH e, row CALL db.create.setNodeVectorProperty(e, 'content_embedding', row.embedding)
        }
        MATCH (g:Group {group_id: $group}) SET g.episodes = g.episodes + size($rows)""",
        rows=[
            {"properties": episode_properties(tx.group, new, tx.at), "embedding": new.embedding.tolist()}
            for new in episodes
        ],
    )
    record_links(tx, [new.episode for new in episodes])


def record_links(tx: GroupTransaction, episodes: list[Episode]) -> None:
    follows = [[e.id, previous, None] for e in episodes for previous in e.previous_episodes]
    links = [[e.id, link.to, link.name] for e in episodes for link in e.links]
    for relationship, rows in (("FOLLOWS", follows), ("LINKS", links)):
        if rows:
            tx.write(
                f"""UNWIND $rows AS row
                MATCH (e:Episodic {{uuid: row[0]}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
                MATCH (to:Episodic {{uuid: row[1]}}) USING INDEX to:Episodic(uuid) WHERE to.group_id = $group
                CREATE (e)-[:{relationship} {{name: row[2], group_id: $group, created_at: e.created_at,
                    known_from: e.known_from,
                    amended_key: CASE row[2] WHEN $in_part THEN coalesce(to.source_key, to.uuid) END
                }}]->(to)""",
                rows=rows,
                in_part=IN_PART,
            )


def record_facts(tx: GroupTransaction, batches: list[EpisodeFacts]) -> None:
    tx.touch(batch.episode.id for batch in batches)
    group = tx.group
    facts = [fact for batch in batches for fact in batch.facts]
    typed = [
        pair
        for f in facts
        for pair in zip(
            f.ends(group.aliases), (f.statement.subject_type, f.statement.object_type), strict=True
        )
    ]
    if any(entity.key for entity, _ in typed):
        note_keys(tx)
    rows = [
        {
            "episode": batch.episode.id,
            "facts": [
                {"properties": fact_properties(group, batch, position, tx.at)}
                | {"embedding": fact.embedding.tolist()}
                | end_keys(group.id, fact.ends(group.aliases))
                for position, fact in enumerate(batch.facts)
            ],
        }
        for batch in batches
    ]
    tx.write(
        f"""CALL () {{ {MERGE_ENTITIES} }}
        CALL () {{
            UNWIND $rows AS row
            MATCH (e:Episodic {{uuid: row.episode}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
            SET e.entity_edges = e.entity_edges + [fact IN row.facts | fact.properties.uuid]
            WITH e, row UNWIND row.facts AS fact
            MATCH (s:Entity {{key: fact.subject}}), (o:Entity {{key: fact.object}})
            CREATE (s)-[f:RELATES_TO]->(o) SET f = fact.properties
            WITH e, s, o, f, fact
            CALL db.create.setRelationshipVectorProperty(f, 'fact_embedding', fact.embedding)
            UNWIND [s, o] AS n WITH DISTINCT e, n
            CREATE (e)-[:MENTIONS {{uuid: randomUUID(), group_id: $group, created_at: $at_time,
                known_from: $at, known_to: {OPEN}}}]->(n)
        }}
        MATCH (g:Group {{group_id: $group}}) SET g.facts = g.facts + $count""",
        entities=entity_rows(group, typed),
        rows=rows,
        count=len(facts),
    )


def entity_rows(group: Group, typed: Iterable[tuple[Entity, str | None]]) -> list[Row]:
    """The first spelling of each entity, from (entity, type) pairs."""
    entities: dict[str, Row] = {}
    for entity, entity_type in typed:
        key = keys.entity_key(group.id, *entity)
        if key not in entities:
            entities[key] = entity_properties(group.id, entity) | {"uuid": new_id()}
        entities[key]["type"] = entities[key].get("type") or entity_type
    return list(entities.values())


def entity_properties(group_id: str, entity: Entity) -> Row:
    keyed = {"external_key": entity.key, "namesake_key": keys.entity_key(group_id, entity.name)}
    return {"key": keys.entity_key(group_id, *entity), "name": entity.name} | (keyed if entity.key else {})


def end_keys(group_id: str, ends: tuple[Entity, Entity]) -> Row:
    """The indexed keys of the two entities that a fact joins."""
    return {"subject": keys.entity_key(group_id, *ends[0]), "object": keys.entity_key(group_id, *ends[1])}


def slot_keys(group_id: str, ends: tuple[Entity, Entity], predicate: str) -> Row:
    return {
        "slot_key": keys.slot_key(group_id, ends[0], predicate),
        "triple_key": keys.triple_key(group_id, ends[0], predicate, ends[1]),
    }


def episode_properties(group: Group, new: NewEpisode, at: Instant) -> Row:
    episode, start = new.episode, to_microseconds(new.episode.valid_at)
    by_model = episode.extraction.method == "llm"
    copied = {"content", "type", "facet", "source", "tags", "author", "human_signal", "attested_by"}
    copied |= {"promoted_by", "action", "old_id", "reason", "utc_offset_minutes"}
    return (
        episode.model_dump(include=copied)
        | _shared_properties(group, episode)
        | _time_properties(start, stated_end(None), at)
        | new.passages.properties()
        | {
            "uuid": episode.id,
            "name": episode.name or "",
            "source_description": episode.source_description or "",
            "metadata": json.dumps(episode.metadata, ensure_ascii=False),
            "links": json.dumps([link.model_dump() for link in episode.links]) if episode.links else None,
            "previous_episodes": episode.previous_episodes or None,
            "context_episodes": episode.context_episodes or None,
            "entity_edges": [],
            "extraction_method": episode.extraction.method,
            "extraction_status": episode.extraction.status,
            "extractions": [episode.extraction.model_dump_json()] if by_model else None,
            "extractions_known": [at] if by_model else None,
            "order": order(start, new.place.turn, episode.id),
            "chain": new.place.chain,
            "original_id": new.place.original_id,
            "turn": new.place.turn,
            "change_of": new.place.change_of,
            "line_digests": list(new.line.digests),
            "line_name": new.line.name,
            "imported": new.line.imported,
            "digest_key": keys.exact_key(group.id, new.digest),
            "source_key": episode.source_id and keys.exact_key(group.id, episode.source_id),
            "type_key": episode.type and keys.term_in(group.id, episode.type),
            "facet_key": episode.facet and keys.facet_key(group.id, episode.facet),
        }
    )


def fact_properties(group: Group, batch: EpisodeFacts, position: int, at: Instant) -> Row:
    fact = batch.facts[position]
    statement = fact.statement
    start = to_microseconds(statement.start(batch.episode.valid_at))
    stated = to_microseconds(statement.invalid_at) if statement.invalid_at else None
    return (
        _shared_properties(group, batch.episode)
        | _time_properties(start, stated_end(stated), at)
        | slot_keys(group.id, fact.ends(group.aliases), statement.predicate)
        | {
            "uuid": fact.id,
            "name": statement.predicate,
            "fact": statement.in_words(),
            "weight": statement.weight,
            "episodes": [batch.episode.id],
            "written_subject": statement.subject,
            "written_object": statement.object,
            "written_subject_key": statement.subject_key,
            "written_object_key": statement.object_key,
            "subject_type": statement.subject_type,
            "object_type": statement.object_type,
            "dated": statement.valid_at is not None,
            "stated_end_us": stated,
            "created_us": at,
            "order": order(start, batch.turn, fact.id, position),
            "chain": fact.chain,
            "predicate_key": keys.term_in(group.id, statement.predicate),
        }
    )


def _shared_properties(group: Group, episode: Episode) -> Row:
    """Facts repeat these from their episode, so that a list can filter them with no join."""
    return {
        "group_id": group.id,
        "source_id": episode.source_id,
    }


def _time_properties(start: Instant, end: End, at: Instant) -> Row:
    has_end = end.at != OPEN
    return {
        "valid_at": from_microseconds(start),
        "invalid_at": end_time(end.at),
        "created_at": from_microseconds(at),
        "expired_at": from_microseconds(at) if has_end else None,
        "from_us": start,
        "to_us": end.at,
        # The last end that it ever had: a sparse index for "what ended?".
        "ended_us": end.at if has_end else None,
        "known_from": at,
        "known_to": OPEN,
        "ends_known": [at],
        "ends": [end.at],
        "end_causes": [end.cause],
        "end_rules": [end.rule],
    }
