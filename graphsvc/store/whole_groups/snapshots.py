"""Reading a group as it stood at one record time, with its history, as the lines of an export."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract import export
from graphsvc.contract.episodes import Extraction
from graphsvc.index.vectors import decode
from graphsvc.model.order import sortable
from graphsvc.model.times import OPEN, Instant, end_time, from_microseconds, to_microseconds
from graphsvc.model.versions import Vector
from graphsvc.store.database import Reader, Row, Transaction
from graphsvc.store.groups import locked
from graphsvc.store.passages import passage_id, stored_codes, stored_spans
from graphsvc.store.shapes import episode_shape, to_episode
from graphsvc.store.visibility import recorded, scope

_EPISODES_AT_ONCE = 100
_ENTITIES_AT_ONCE = 2_000
_ENDS = ".known_from, .known_to, .ends_known, .ends, .end_rules, .end_causes"
_FACT_EDGES = """UNWIND e.entity_edges AS id
    MATCH (s)-[f:RELATES_TO {uuid: id}]->(o) USING INDEX f:RELATES_TO(uuid)
    WHERE f.group_id = e.group_id AND f.known_from <= $known"""


@dataclass(frozen=True)
class EpisodeRecord:
    episode: export.EpisodeLine
    facts: list[export.FactLine]
    supersedes: list[export.SupersedeLine]  # those that end it, or one of its facts

    def lines(self) -> list[export.ExportLine]:
        return [self.episode, *self.facts, *self.supersedes]


def last_record_time(transaction: Transaction, group: Group) -> tuple[Instant, int] | None:
    """With the group's version. Takes its lock, so all that is recorded by then has been committed."""
    rows = transaction.read(
        f"""MATCH (g:Group {{group_id: $group}}) {locked("g")}
        WHERE g.hidden IS NULL AND g.created_us = $created RETURN g.clock_us AS at, g.version AS version""",
        group=group.id,
        created=group.created,
    )
    return (rows[0]["at"], rows[0]["version"]) if rows else None


def still_exists(reader: Reader, view: View) -> bool:
    """False once the group is being deleted, even if its name is in use again."""
    [group] = view.groups
    query = """MATCH (g:Group {group_id: $group})
        WHERE g.hidden IS NULL AND g.created_us = $created RETURN 1 AS found"""
    return bool(reader.read(query, group=group.id, created=group.created))


def erased_since(reader: Reader, view: View) -> bool:
    rows = reader.read(
        """UNWIND $groups AS group MATCH (e:Event {group_id: group})
        WHERE e.order >= $after AND e.event = 'episode_erased' RETURN 1 AS found LIMIT 1""",
        after=sortable(to_microseconds(view.known_at) + 1),
        **scope(view),
    )
    return bool(rows)


def overwritten_since(reader: Reader, group: Group, at: Instant) -> bool:
    """Whether an episode was erased since, or a review that was waiting then has lost its proposal."""
    [row] = reader.read(
        """RETURN EXISTS {
            MATCH (e:Event {group_id: $group}) WHERE e.order >= $after AND e.event = 'episode_erased'
        } OR EXISTS {
            MATCH (r:Review {group_id: $group}) WHERE r.status IS NOT NULL AND r.order IS NOT NULL
                AND r.submitted_us <= $at < r.decided_us
        } AS found""",
        group=group.id,
        at=at,
        after=sortable(at + 1),
    )
    return bool(row["found"])


def entity_pages(reader: Reader, view: View) -> Iterator[list[export.EntityLine]]:
    query = f"""MATCH (n:Entity {{group_id: $groups[0]}}) USING INDEX n:Entity(group_id, key)
        WHERE n.key > $after AND {recorded("n")} WITH n ORDER BY n.group_id, n.key LIMIT {_ENTITIES_AT_ONCE}
        RETURN n.key AS position, n.uuid AS id, n.name AS name, n.external_key AS key, n.type AS type,
            n.known_from AS at"""
    for rows in _pages(reader, view, query):
        yield [
            export.EntityLine(
                id=r["id"],
                name=r["name"],
                key=r["key"],
                type=r["type"],
                created_at=from_microseconds(r["at"]),
            )
            for r in rows
        ]


def episode_pages(reader: Reader, view: View) -> Iterator[list[EpisodeRecord]]:
    query = f"""MATCH (e:Episodic {{group_id: $groups[0]}}) USING INDEX e:Episodic(group_id, order)
        WHERE e.order > $after AND {recorded("e")}
        WITH e ORDER BY e.group_id, e.order LIMIT {_EPISODES_AT_ONCE}
        RETURN e.order AS position, {_record(view)}"""
    for rows in _pages(reader, view, query):
        yield [_to_record(row, to_microseconds(view.known_at)) for row in rows]


def episode_records(reader: Reader, view: View, ids: list[str]) -> list[EpisodeRecord]:
    rows = reader.read(f"{_BY_ID} RETURN {_record(view)} ORDER BY e.order", ids=ids, **scope(view))
    return [_to_record(row, to_microseconds(view.known_at)) for row in rows]


def stored_embeddings(reader: Reader, view: View, ids: list[str]) -> dict[str, Vector]:
    """Of some episodes, their passages and their facts, by id."""
    vectors: dict[str, Vector] = {}
    for start in range(0, len(ids), _EPISODES_AT_ONCE):
        rows = reader.read(
            f"""{_BY_ID} RETURN [[e.uuid, e.content_embedding]]
                + COLLECT {{ {_FACT_EDGES} RETURN [f.uuid, f.fact_embedding] }} AS found,
                e.uuid AS id, e.passage_spans AS spans, e.passage_vectors AS codes""",
            ids=ids[start : start + _EPISODES_AT_ONCE],
            **scope(view),
        )
        vectors |= {id: np.array(vector, np.float32) for row in rows for id, vector in row["found"]}
        for row in (row for row in rows if row["codes"]):
            names = (passage_id(row["id"], *span) for span in stored_spans(row["spans"]) or ())
            vectors |= zip(names, decode(stored_codes(row["codes"], row["spans"])), strict=True)
    return vectors


_BY_ID = f"""UNWIND $ids AS wanted MATCH (e:Episodic {{uuid: wanted}}) USING INDEX e:Episodic(uuid)
    WHERE {recorded("e")}"""


def _pages(reader: Reader, view: View, query: str) -> Iterator[list[Row]]:
    after = ""
    while rows := reader.read(query, after=after, **scope(view)):
        after = max(row["position"] for row in rows)
        yield rows


def _record(view: View) -> str:
    return f"""{episode_shape("e", view)} AS episode,
        e {{{_ENDS}, .corrected_by, .original_id, .change_of, .turn, .line_digests, .line_name, .imported,
            .entity_edges, .extractions, .extractions_known, .extraction_skipped,
            chain: coalesce(e.former_chains[size([k IN e.former_chains_until WHERE k <= $known])], e.chain)
        }} AS place,
        COLLECT {{
            {_FACT_EDGES}
            RETURN f {{{_ENDS}, .uuid, .name, .fact, .weight, .from_us, .stated_end_us, .created_us, .chain,
                .written_subject, .written_object, .subject_type, .object_type, .dated, .moved, .replaced,
                .written_subject_key, .written_object_key,
                ends_on: {{subject: s.name, object: o.name, subject_key: s.external_key,
                    object_key: o.external_key}}}}
        }} AS edges,
        COLLECT {{
            MATCH (e)<-[s:SUPERSEDES]-(new) WHERE s.known_from <= $known
            RETURN s {{.kind, .reason, .facts, .from_us, .known_from, .known_to, new_id: new.uuid}}
            ORDER BY s.known_from, s.facts, new.order
        }} AS supersedes"""


def _to_record(row: Row, known: Instant) -> EpisodeRecord:
    episode = _episode_line(row, known)
    edges: dict[str, list[Row]] = {id: [] for id in row["place"]["entity_edges"]}
    for edge in sorted(row["edges"], key=lambda edge: (edge["known_from"], edge["known_to"])):
        edges[edge["uuid"]].append(edge)
    facts = [_fact_line(episode, same, known) for same in edges.values() if same]
    return EpisodeRecord(episode, facts, [_supersede_line(episode.id, s, known) for s in row["supersedes"]])


def _episode_line(row: Row, known: Instant) -> export.EpisodeLine:
    episode, place = to_episode(row["episode"]), row["place"]
    withdrawn = place["known_to"] <= known
    states = [
        {"known_at": from_microseconds(at), "extraction": Extraction.model_validate_json(state)}
        for at, state in zip(place["extractions_known"] or [], place["extractions"] or [], strict=True)
        if at <= known
    ]
    return export.EpisodeLine.model_validate(
        {name: value for name, value in episode if name in export.EpisodeLine.model_fields}
        | {name: place[name] for name in ("chain", "original_id", "change_of")}
        | {
            "withdrawn_at": from_microseconds(place["known_to"]) if withdrawn else None,
            "corrected_by": place["corrected_by"] if withdrawn else None,
            "extraction_history": states or None,
            "extraction_skipped": place["extraction_skipped"] if withdrawn else None,
            "turn": export.Turn.of(place["turn"]),
            "line": export.SourceLine(
                fingerprints=place["line_digests"], name=place["line_name"], imported=place["imported"]
            ),
            "history": _beliefs(place, known),
        }
    )


def _fact_line(episode: export.EpisodeLine, edges: list[Row], known: Instant) -> export.FactLine:
    """An alias moves a fact by closing its edge and making another, so it may have several."""
    fact = edges[-1]
    start, stated_end = from_microseconds(fact["from_us"]), fact["stated_end_us"]
    end = end_time(OPEN if stated_end is None else stated_end)
    history = [
        export.FactBelief(**belief, **edge["ends_on"])
        for edge in edges
        for belief in _beliefs(edge, min(known, edge["known_to"] - 1) if edge["moved"] else known)
    ]
    return export.FactLine(
        **{name: fact[name] for name in ("subject_type", "object_type", "fact", "weight", "chain")},
        id=fact["uuid"],
        episode_id=episode.id,
        subject=fact["written_subject"],
        predicate=fact["name"],
        object=fact["written_object"],
        subject_key=fact["written_subject_key"],
        object_key=fact["written_object_key"],
        valid_at=start,
        dated=fact["dated"],
        stated_end=end,
        created_at=from_microseconds(fact["created_us"]),
        replaced_at=from_microseconds(fact["known_to"])
        if fact["replaced"] and fact["known_to"] <= known
        else None,
        history=history,
    )


def _beliefs(item: Row, known: Instant) -> list[dict[str, Any]]:
    lists = zip(item["ends_known"], item["ends"], item["end_rules"], item["end_causes"], strict=True)
    return [
        {"known_at": from_microseconds(at), "invalid_at": end_time(end), "rule": rule, "cause": cause or None}
        for at, end, rule, cause in lists
        if at <= known
    ]


def _supersede_line(old_id: str, edge: Row, known: Instant) -> export.SupersedeLine:
    return export.SupersedeLine(
        **{name: edge[name] for name in ("new_id", "kind", "reason", "facts")},
        old_id=old_id,
        valid_at=from_microseconds(edge["from_us"]),
        created_at=from_microseconds(edge["known_from"]),
        expired_at=from_microseconds(edge["known_to"]) if edge["known_to"] <= known else None,
    )
