"""Episodes by id, with their facts and their history."""

from collections.abc import Iterable

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact, Supersede
from graphsvc.model.times import OPEN, end_time, from_microseconds
from graphsvc.store.database import Reader, Row
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import recorded, scope, standing


def facts_of(e: str, view: View) -> str:
    """A Cypher list of one episode's standing facts, ended or not."""
    return f"""COLLECT {{
        UNWIND {e}.entity_edges AS fact_id
        MATCH ()-[f:RELATES_TO {{uuid: fact_id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = {e}.group_id AND {standing("f")} RETURN {fact_shape("f", view)}
    }}"""


def episodes_with_facts(
    reader: Reader, view: View, ids: Iterable[str]
) -> dict[str, tuple[Episode, list[Fact]]]:
    """Those recorded by `known_at`, whether or not they stand or are live."""
    rows = reader.read(
        f"""UNWIND $ids AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        WHERE {recorded("e")} RETURN {episode_shape("e", view)} AS episode, {facts_of("e", view)} AS facts""",
        ids=list(ids),
        **scope(view),
    )
    return {
        row["episode"]["uuid"]: (to_episode(row["episode"]), list(map(to_fact, row["facts"]))) for row in rows
    }


def ended_by(reader: Reader, view: View, episode_id: str) -> list[str]:
    """What this episode ended, wholly or in a fact, as it was stored. The one that it named comes first."""
    rows = reader.read(
        f"""MATCH (e:Episodic {{uuid: $id}}) USING INDEX e:Episodic(uuid) WHERE {recorded("e")}
        MATCH (e)-[s:SUPERSEDES]->(old) WHERE s.known_from = e.known_from AND old <> e
        RETURN old.uuid AS id ORDER BY s.kind = 'implied', old.order""",
        id=episode_id,
        **scope(view),
    )
    return [row["id"] for row in rows]


def chain_history(reader: Reader, view: View, episode_id: str) -> list[tuple[str, Episode, list[Supersede]]]:
    """Every version in an episode's chain, oldest first, with a position and the supersedes on it."""
    rows = reader.read(
        f"""MATCH (named:Episodic {{uuid: $id}}) USING INDEX named:Episodic(uuid) WHERE {recorded("named")}
        WITH named, split(named.chain, '/')[0] AS root LIMIT 1
        MATCH (e:Episodic) USING INDEX e:Episodic(chain, to_us)
        WHERE e.chain STARTS WITH root AND e.to_us <= {OPEN} AND e.group_id = named.group_id
            AND {recorded("e")}
        RETURN {episode_shape("e", view)} AS episode, e.from_us AS start, e.turn AS turn, COLLECT {{
            MATCH (e)-[s:SUPERSEDES]-() WHERE s.known_from <= $known
            WITH s ORDER BY s.known_from, s.from_us, s.facts, startNode(s).order
            RETURN s {{.kind, .reason, .facts, .from_us, .known_from, new_id: startNode(s).uuid,
                old_id: endNode(s).uuid,
                expired: CASE WHEN s.known_to > $known THEN {OPEN} ELSE s.known_to END}}
        }} AS supersedes
        ORDER BY start, turn, e.known_from, e.uuid""",
        id=episode_id,
        **scope(view),
    )
    return [
        (f"{position:016}", to_episode(row["episode"]), list(map(_to_supersede, row["supersedes"])))
        for position, row in enumerate(rows)
    ]


def _to_supersede(row: Row) -> Supersede:
    times = {
        "valid_at": from_microseconds(row["from_us"]),
        "created_at": from_microseconds(row["known_from"]),
        "expired_at": end_time(row["expired"]),
    }
    return Supersede.model_validate(row | times)
