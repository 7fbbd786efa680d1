"""Reading the stretch of time that a write can affect, and writing the ends that moved.

A write at an instant cannot move an end that lies before it, so each read takes only the items that
end at or after that instant. The cost of a change does not grow with the history behind it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from graphsvc.model.ends import NO_END, End, EpisodeSpan, FactSpan, Span, end_by_episode
from graphsvc.model.names import term_key
from graphsvc.model.times import OPEN, Instant, end_time
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Row
from graphsvc.store.groups import GroupTransaction

Move = tuple[Span, End]
_SUPERSEDE_KINDS = {"change": "change", "single_valued": "implied", "closed": "implied"}


class AffectedFact(NamedTuple):
    """Where a fact came, went or changed."""

    slot: str
    triple: str
    predicate: str
    start: Instant


def as_affected(f: str) -> str:
    return f"[{f}.slot_key, {f}.triple_key, {f}.name, {f}.from_us]"


def end_of(item: str) -> str:
    return f"[{item}.to_us, {item}.end_rules[-1], {item}.end_causes[-1]]"


def first_change_of(f: str) -> str:
    """[start, id] of the first standing episode in a fact's own chain, or null."""
    return f"""CASE WHEN {f}.chain IS NOT NULL THEN COLLECT {{
        MATCH (c:Episodic {{chain: {f}.chain}}) USING INDEX c:Episodic(chain, to_us)
        WHERE c.to_us <= {OPEN} AND c.known_to = {OPEN} AND c.group_id = $group
        RETURN [c.from_us, c.uuid] ORDER BY c.chain, c.to_us, c.order LIMIT 1
    }}[0] END"""


def first_reason(e: str) -> str:
    """Why an episode's first version was written; a correction's own reason says something else."""
    return f"""COLLECT {{
        MATCH (first:Episodic {{uuid: {e}.original_id}}) USING INDEX first:Episodic(uuid)
        WHERE first.group_id = {e}.group_id RETURN first.reason
    }}[0]"""


def chain_spans(tx: GroupTransaction, chains: Mapping[str, Instant]) -> list[EpisodeSpan]:
    rows = tx.read(
        f"""UNWIND $chains AS chain
        MATCH (e:Episodic {{chain: chain[0]}}) USING INDEX e:Episodic(chain, to_us)
        WHERE e.to_us >= chain[1] AND e.known_to = {OPEN} AND e.group_id = $group
        RETURN e.uuid AS id, e.uuid AS episode_id, e.from_us AS start, e.order AS order, e.chain AS chain,
            {end_of("e")} AS end, e.attested_by IS NOT NULL AS attested""",
        chains=[list(chain) for chain in chains.items()],
    )
    return [EpisodeSpan(end=End(*row.pop("end")), **row) for row in rows]


def facts_ended_by(
    tx: GroupTransaction, episode_ids: list[str], fact_chains: list[str]
) -> list[AffectedFact]:
    """The facts whose end follows from one of these episodes' ends, or from one of these chains."""
    rows = tx.read(
        f"""CALL () {{
            UNWIND $ids AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
            UNWIND e.entity_edges AS fact
            MATCH ()-[f:RELATES_TO {{uuid: fact}}]->() USING INDEX f:RELATES_TO(uuid) RETURN f
          UNION
            UNWIND $chains AS chain
            MATCH ()-[f:RELATES_TO {{chain: chain}}]->() USING INDEX f:RELATES_TO(chain) RETURN f
        }}
        WITH f WHERE f.group_id = $group AND f.known_to = {OPEN} RETURN {as_affected("f")} AS place""",
        ids=episode_ids,
        chains=fact_chains,
    )
    return [AffectedFact(*row["place"]) for row in rows]


def facts_with_predicates(tx: GroupTransaction, predicates: Iterable[str]) -> list[AffectedFact]:
    rows = tx.read(
        f"""UNWIND $keys AS key
        MATCH ()-[f:RELATES_TO {{predicate_key: key}}]->() USING INDEX f:RELATES_TO(predicate_key, order)
        WHERE f.order > '' AND f.known_to = {OPEN} RETURN {as_affected("f")} AS place""",
        keys=[keys.term_in(tx.group.id, predicate) for predicate in predicates],
    )
    return [AffectedFact(*row["place"]) for row in rows]


def fact_spans(
    tx: GroupTransaction, slots: Mapping[str, Instant], triples: Mapping[str, Instant]
) -> list[FactSpan]:
    rows = tx.read(
        f"""CALL () {{
            UNWIND $slots AS slot
            MATCH ()-[f:RELATES_TO {{slot_key: slot[0]}}]->() USING INDEX f:RELATES_TO(slot_key, to_us)
            WHERE f.to_us >= slot[1] RETURN f
          UNION ALL
            UNWIND $triples AS triple
            MATCH ()-[f:RELATES_TO {{triple_key: triple[0]}}]->() USING INDEX f:RELATES_TO(triple_key, to_us)
            WHERE f.to_us >= triple[1] RETURN f
        }}
        WITH f WHERE f.known_to = {OPEN}
        MATCH (e:Episodic {{uuid: f.episodes[0]}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        RETURN f.uuid AS id, e.uuid AS episode_id, f.from_us AS start, f.order AS order,
            {end_of("f")} AS end, e.attested_by IS NOT NULL AS attested,
            f.slot_key AS slot, f.triple_key AS triple, f.name AS predicate, f.weight < 0 AS denial,
            f.stated_end_us AS stated_end, {end_of("e")} AS episode_end,
            {first_change_of("f")} AS first_change, f.chain AS chain""",
        slots=[list(slot) for slot in slots.items()],
        triples=[list(triple) for triple in triples.items()],
    )
    return [_to_fact_span(row, tx.group.single_valued) for row in rows]


def _to_fact_span(row: Row, single_valued: frozenset[str]) -> FactSpan:
    change = row["first_change"]
    decoded: dict[str, Any] = {
        "single_valued": term_key(row.pop("predicate")) in single_valued,
        "end": End(*row["end"]),
        "episode_end": end_by_episode(End(*row["episode_end"])),
        "first_change": End(change[0], "change", change[1]) if change else NO_END,
    }
    return FactSpan(**row | decoded)


def move_episode_ends(tx: GroupTransaction, moves: Sequence[Move]) -> None:
    _move_ends(tx, "MATCH (x:Episodic {uuid: move.id}) USING INDEX x:Episodic(uuid)", moves)


def move_fact_ends(tx: GroupTransaction, moves: Sequence[Move]) -> None:
    _move_ends(tx, "MATCH ()-[x:RELATES_TO {uuid: move.id}]->() USING INDEX x:RELATES_TO(uuid)", moves)


def _move_ends(tx: GroupTransaction, match: str, moves: Sequence[Move]) -> None:
    if not moves:
        return
    tx.touch(span.episode_id for span, _ in moves)
    tx.write(
        f"""UNWIND $moves AS move
        {match} WHERE x.group_id = $group AND x.known_to = {OPEN}
        // One transaction leaves one belief, however often it moves the end.
        WITH move, x, size(x.ends) - CASE WHEN x.ends_known[-1] = $at THEN 1 ELSE 0 END AS kept
        SET x.ends_known = x.ends_known[..kept] + $at, x.ends = x.ends[..kept] + move.at,
            x.end_causes = x.end_causes[..kept] + move.cause, x.end_rules = x.end_rules[..kept] + move.rule,
            x.to_us = move.at, x.invalid_at = move.time,
            x.expired_at = CASE WHEN move.time IS NOT NULL THEN $at_time END,
            x.ended_us = CASE WHEN move.time IS NULL THEN x.ended_us ELSE move.at END
        WITH move
        MATCH (old:Episodic {{uuid: move.episode_id}}) USING INDEX old:Episodic(uuid)
        WHERE old.group_id = $group
        CALL (old, move) {{
            MATCH (old)<-[s:SUPERSEDES {{known_to: {OPEN}}}]-() WHERE coalesce(s.facts[0], old.uuid) = move.id
            SET s.known_to = $at, s.expired_at = $at_time
        }}
        WITH old, move WHERE move.kind IS NOT NULL
        MATCH (new:Episodic {{uuid: move.cause}}) USING INDEX new:Episodic(uuid) WHERE new.group_id = $group
        CREATE (new)-[:SUPERSEDES {{kind: move.kind, facts: move.facts, group_id: $group,
            reason: CASE WHEN move.kind = 'change' THEN {first_reason("new")} END,
            valid_at: move.time, from_us: move.at, created_at: $at_time, known_from: $at,
            known_to: {OPEN}}}]->(old)""",
        moves=[
            {
                "id": span.id,
                "episode_id": span.episode_id,
                "facts": None if span.id == span.episode_id else [span.id],
                "at": end.at,
                "time": end_time(end.at),
                "rule": end.rule,
                "cause": end.cause,
                "kind": _SUPERSEDE_KINDS.get(end.rule) if end.cause != span.episode_id else None,
            }
            for span, end in moves
        ],
    )
