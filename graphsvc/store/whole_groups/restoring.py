"""Writing an export's lines into a hidden group, with the record times that they had."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby

from graphsvc.access.groups import Group
from graphsvc.contract import export
from graphsvc.contract.episodes import Episode
from graphsvc.language.passages import Passage, passages
from graphsvc.model.entities import Entity
from graphsvc.model.times import OPEN, Instant, end_time, from_microseconds, to_microseconds
from graphsvc.model.versions import Line, Place, Vector, new_id
from graphsvc.store.database import Reader, Row
from graphsvc.store.groups import GroupTransaction, record_commit, save_group
from graphsvc.store.passages import Passages, to_embed
from graphsvc.store.whole_groups.offline_groups import BRING_ONLINE
from graphsvc.store.writing import recording
from graphsvc.store.writing.new_items import EpisodeFacts, NewEpisode, NewFact


@dataclass(frozen=True)
class RestoredEpisode:
    line: export.EpisodeLine
    facts: list[export.FactLine]
    digest: str  # equal for exact duplicates

    @cached_property
    def cut(self) -> list[Passage]:
        return passages(self.line.name, self.line.content)

    def texts(self) -> list[str]:
        """All that needs an embedding."""
        wordings = (passage.wording for passage in to_embed(self.line.content, self.cut))
        return [self.line.content, *wordings, *(fact.fact for fact in self.facts)]


def is_empty(reader: Reader, group_id: str) -> bool:
    [row] = reader.read(
        """RETURN EXISTS { MATCH (e:Episodic {group_id: $id}) WHERE e.order IS NOT NULL }
            OR EXISTS { MATCH (r:Review {group_id: $id}) WHERE r.status IS NOT NULL AND r.order IS NOT NULL }
            OR EXISTS { MATCH (:Alias {group_id: $id}) } AS is_used""",
        id=group_id,
    )
    return not row["is_used"]


def is_restored_elsewhere(reader: Reader, group_id: str, what: str) -> bool:
    query = "MATCH (g:Group {restoring: $what}) WHERE g.group_id <> $id RETURN 1 AS found"
    return bool(reader.read(query, what=what, id=group_id))


def any_id_in_use(reader: Reader, ids: list[tuple[str, str]]) -> bool:
    """Takes (id, record) pairs, and looks in every group."""
    patterns = {
        "episode": "(x:Episodic {uuid: id}) USING INDEX x:Episodic(uuid)",
        "fact": "()-[x:RELATES_TO {uuid: id}]->() USING INDEX x:RELATES_TO(uuid)",
        "entity": "(x:Entity {uuid: id}) USING INDEX x:Entity(uuid)",
        "review": "(x:Review {uuid: id})",
    }
    return any(
        reader.read(
            f"UNWIND $ids AS id MATCH {pattern} RETURN 1 AS found LIMIT 1",
            ids=[id for id, record in ids if record == wanted],
        )
        for wanted, pattern in patterns.items()
    )


def restore_aliases(tx: GroupTransaction, lines: Sequence[export.AliasLine]) -> None:
    tx.write(
        """UNWIND $rows AS row
        CREATE (:Alias {group_id: $group, name: row[0], alias: row[1],
            known_from: row[2], known_to: row[3]})""",
        rows=[[a.name, a.alias, a.known_from, a.known_to] for a in (line.recorded() for line in lines)],
    )


def restore_entities(tx: GroupTransaction, lines: Sequence[export.EntityLine]) -> None:
    tx.write(
        # An older release's file can have two spellings of one entity. The first stays, so it is set last.
        f"""{recording.MERGE_ENTITIES}
        WITH n, entity WHERE [entity.known_from, entity.uuid] < [n.known_from, n.uuid]
        WITH n, entity ORDER BY entity.known_from DESC, entity.uuid DESC SET n += entity""",
        entities=[
            recording.entity_properties(tx.group.id, Entity(line.name, line.key))
            | {"uuid": line.id, "type": line.type}
            | _recorded(line.created_at)
            for line in lines
        ],
    )
    if any(line.key for line in lines):
        tx.write("MATCH (g:Group {group_id: $group}) SET g.has_keys = true")


def restore_episodes(
    tx: GroupTransaction, batch: Sequence[RestoredEpisode], vectors: dict[str, Vector]
) -> None:
    """With their facts. `vectors` has an embedding for each text."""
    tx.write(
        """UNWIND $rows AS row
        CREATE (e:Episodic) SET e = row.properties
        WITH e, row CALL db.create.setNodeVectorProperty(e, 'content_embedding', row.embedding)
        CALL (e, row) {
            UNWIND row.mentions AS mention MATCH (n:Entity {key: mention.key})
            CREATE (e)-[m:MENTIONS]->(n) SET m = mention.properties
        }
        UNWIND row.edges AS edge
        MATCH (s:Entity {key: edge.subject}), (o:Entity {key: edge.object})
        CREATE (s)-[f:RELATES_TO]->(o) SET f = edge.properties
        WITH f, edge CALL db.create.setRelationshipVectorProperty(f, 'fact_embedding', edge.embedding)""",
        rows=[_episode_row(tx.group, restored, vectors) for restored in batch],
    )


def restore_links(tx: GroupTransaction, lines: Sequence[export.EpisodeLine]) -> None:
    recording.record_links(tx, [_episode(tx.group, line) for line in lines])


def restore_supersedes(tx: GroupTransaction, lines: Sequence[export.SupersedeLine]) -> None:
    tx.write(
        """UNWIND $rows AS row
        MATCH (new:Episodic {uuid: row.new}) USING INDEX new:Episodic(uuid) WHERE new.group_id = $group
        MATCH (old:Episodic {uuid: row.old}) USING INDEX old:Episodic(uuid) WHERE old.group_id = $group
        CREATE (new)-[s:SUPERSEDES]->(old) SET s = row.properties, s.group_id = $group""",
        rows=[
            {
                "new": line.new_id,
                "old": line.old_id,
                "properties": line.model_dump(include={"kind", "reason", "facts", "valid_at", "expired_at"})
                | _recorded(line.created_at)
                | {"from_us": to_microseconds(line.valid_at), "known_to": _instant(line.expired_at)},
            }
            for line in lines
        ],
    )


def publish(tx: GroupTransaction, header: export.GroupLine, episodes: int, facts: int) -> None:
    """Save `tx.group` and show it, with its standing counts. Its next record time follows the file's last."""
    save_group(tx)
    tx.write(
        f"""MATCH (g:Group {{group_id: $group}})
        SET g.created_us = $created, g.saved_us = $saved, g.episodes = $episodes, g.facts = $facts,
            g.clock_us = CASE WHEN g.clock_us > $at THEN g.clock_us ELSE $at END {BRING_ONLINE}""",
        created=to_microseconds(header.created_at),
        saved=to_microseconds(header.recorded_at),
        episodes=episodes,
        facts=facts,
    )
    tx.touch_all()
    record_commit(tx)


def _episode(group: Group, line: export.EpisodeLine) -> Episode:
    return Episode.model_validate(dict(line) | {"group_id": group.public_id})


def _episode_row(group: Group, restored: RestoredEpisode, vectors: dict[str, Vector]) -> Row:
    line, episode = restored.line, _episode(group, restored.line)
    place = Place(line.chain, line.original_id, line.turn.text(), line.change_of)
    source_line = Line(tuple(line.line.fingerprints), line.line.name, line.line.imported)
    facts = [NewFact(fact.statement(), vectors[fact.fact], fact.chain, fact.id) for fact in restored.facts]
    embedded = Passages.of(line.content, restored.cut, lambda passage: vectors[passage.wording])
    new = NewEpisode(episode, place, source_line, restored.digest, vectors[line.content], embedded, facts)
    properties = (
        recording.episode_properties(group, new, to_microseconds(line.created_at))
        | _time_properties(line.valid_at, line.history, line.withdrawn_at)
        | {"entity_edges": [fact.id for fact in facts], "corrected_by": line.corrected_by}
    )
    if states := line.extraction_history:
        properties["extractions"] = [state.extraction.model_dump_json() for state in states]
        properties["extractions_known"] = [to_microseconds(state.known_at) for state in states]
        properties["extraction_skipped"] = line.extraction_skipped
    edges: list[Row] = []
    # The facts that were recorded together have their positions among themselves.
    for _, together in groupby(zip(restored.facts, facts, strict=True), lambda pair: pair[0].created_at):
        lines, new_facts = zip(*together, strict=True)
        batch = EpisodeFacts(episode, place.turn, list(new_facts))
        for position, fact in enumerate(lines):
            edges += _edges(group, batch, position, fact, fact.replaced_at or line.withdrawn_at)
    return {
        "properties": properties,
        "embedding": new.embedding.tolist(),
        "edges": edges,
        "mentions": _mentions(group, edges),
    }


def _edges(
    group: Group,
    batch: EpisodeFacts,
    position: int,
    fact: export.FactLine,
    withdrawn: datetime | None,
) -> Iterator[Row]:
    """One for each stretch of record time in which the fact joined the same two entities."""
    stays = [list(same) for _, same in groupby(fact.history, lambda belief: belief.ends)]
    moves = [beliefs[0].known_at for beliefs in stays[1:]]
    written = recording.fact_properties(group, batch, position, to_microseconds(fact.created_at))
    for beliefs, moved in zip(stays, [*moves, None], strict=True):
        yield recording.end_keys(group.id, beliefs[0].ends) | {
            "embedding": batch.facts[position].embedding.tolist(),
            "properties": written
            | recording.slot_keys(group.id, beliefs[0].ends, fact.predicate)
            | _time_properties(fact.valid_at, beliefs, moved or withdrawn)
            | {
                "moved": True if moved else None,
                "replaced": True if fact.replaced_at and not moved else None,
            },
        }


def _mentions(group: Group, edges: list[Row]) -> list[Row]:
    """An episode mentions an entity for as long as one of its facts is on it, withdrawn or not."""
    stays = sorted(
        (edge[end], f["known_from"], f["known_to"] if f["moved"] or f["replaced"] else OPEN)
        for edge, f in ((edge, edge["properties"]) for edge in edges)
        for end in ("subject", "object")
    )
    mentions: list[Row] = []
    for key, since, until in stays:
        if mentions and mentions[-1]["key"] == key and since <= mentions[-1]["properties"]["known_to"]:
            mentions[-1]["properties"]["known_to"] = max(until, mentions[-1]["properties"]["known_to"])
        else:
            own = {"uuid": new_id(), "group_id": group.id, "known_to": until}
            mentions.append({"key": key, "properties": own | _recorded(from_microseconds(since))})
    return mentions


def _time_properties(start: datetime, history: Sequence[export.Belief], closed: datetime | None) -> Row:
    """What recording an item, moving its end and closing it would have left."""
    known = [to_microseconds(belief.known_at) for belief in history]
    ends = [_instant(belief.invalid_at) for belief in history]
    end = to_microseconds(start) if closed else ends[-1]
    return {
        "known_from": known[0],
        "known_to": _instant(closed),
        "ends_known": known,
        "ends": ends,
        "end_causes": [belief.cause or "" for belief in history],
        "end_rules": [belief.rule for belief in history],
        "to_us": end,
        "invalid_at": end_time(end),
        "expired_at": closed or (history[-1].known_at if end != OPEN else None),
        "ended_us": next((at for at in reversed(ends) if at != OPEN), None),
    }


def _recorded(time: datetime) -> Row:
    return {"created_at": time, "known_from": to_microseconds(time)}


def _instant(time: datetime | None) -> Instant:
    return OPEN if time is None else to_microseconds(time)
