"""Reading what the index chose. Scope and visibility are checked again, so a fault there shows nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.model.entities import Entity
from graphsvc.model.times import EARLIEST, Instant, to_microseconds
from graphsvc.store.database import Reader, Row
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import believed, end, scope, standing, visible

_FACT_BY_ID = "MATCH ()-[f:RELATES_TO {uuid: id}]->() USING INDEX f:RELATES_TO(uuid)"
_FACT = f"UNWIND $facts AS id {_FACT_BY_ID}"


class EndedFact(NamedTuple):
    object: str
    holder: str | None  # the visible episode that says what holds instead
    end: Instant


class Chosen(NamedTuple):
    """By id. Episodes and facts are as `shapes` decodes them."""

    episodes: dict[str, Row]
    facts: dict[str, Row]
    ended: dict[str, EndedFact]  # the facts that make these episodes outdated


class Replaced(NamedTuple):
    by: str
    at: Instant
    episode_id: str
    name: str
    content: str
    fact: Fact | None  # if the rest of that episode stands


class Names(NamedTuple):
    group_id: str
    subject: str
    predicate: str
    object: str


def read_chosen(reader: Reader, view: View, episode_ids: Sequence[str], fact_ids: Sequence[str]) -> Chosen:
    [row] = reader.read(
        f"""WITH COLLECT {{
            UNWIND $episodes AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
            WHERE {visible("e", view)} RETURN {episode_shape("e", view)}
        }} AS episodes
        RETURN episodes, COLLECT {{
            {_FACT} WHERE {visible("f", view)} RETURN {fact_shape("f", view)}
        }} AS facts, COLLECT {{
            UNWIND episodes AS episode UNWIND [cut IN episode.ended_facts | cut[2]] AS id {_ended(view)}
        }} AS ended""",
        episodes=episode_ids,
        facts=fact_ids,
        ending_after=_ending_after(view),
        **scope(view),
    )
    episodes, facts = ({item["uuid"]: item for item in row[kind]} for kind in ("episodes", "facts"))
    return Chosen(episodes, facts, _to_ended(row["ended"]))


def read_standing_episodes(reader: Reader, view: View, ids: Sequence[str]) -> list[Episode]:
    """Ended or not."""
    [row] = reader.read(
        f"""UNWIND $episodes AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        WHERE {standing("e")} RETURN collect({episode_shape("e", view)}) AS episodes""",
        episodes=ids,
        **scope(view),
    )
    return list(map(to_episode, row["episodes"]))


def read_replaced(reader: Reader, view: View, episode_ids: Sequence[str]) -> list[Replaced]:
    """What these episodes had ended by `as_of`, the latest first. What was corrected never held."""
    rows = reader.read(
        f"""UNWIND $episodes AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        MATCH (e)-[s:SUPERSEDES]->(old)
        WHERE {standing("s")} AND s.kind <> 'correction' AND s.from_us <= $as_of AND {standing("old")}
        RETURN id AS by, s.from_us AS at, old.uuid AS episode_id, old.name AS name, old.content AS content,
            COLLECT {{
                MATCH ()-[f:RELATES_TO {{uuid: s.facts[0]}}]->() USING INDEX f:RELATES_TO(uuid)
                WHERE {standing("f")} RETURN {fact_shape("f", view)}
            }}[0] AS fact
        ORDER BY at DESC, old.order DESC, s.facts""",
        episodes=episode_ids,
        **scope(view),
    )
    return [Replaced(**row)._replace(fact=row["fact"] and to_fact(row["fact"])) for row in rows]


def read_keyed_entities(reader: Reader, view: View, episode_ids: Sequence[str]) -> dict[str, list[Entity]]:
    """For each episode, the entities of its facts that have a key."""
    [row] = reader.read(
        f"""RETURN [episode IN $episodes | COLLECT {{
            MATCH (e:Episodic {{uuid: episode}}) USING INDEX e:Episodic(uuid)
            UNWIND e.entity_edges AS id {_FACT_BY_ID} WHERE {standing("f")}
            UNWIND [startNode(f), endNode(f)] AS n WITH n WHERE n.external_key IS NOT NULL
            RETURN DISTINCT [n.name, n.external_key]
        }}] AS found""",
        episodes=episode_ids,
        **scope(view),
    )
    return {
        id: sorted(Entity(*each) for each in own) for id, own in zip(episode_ids, row["found"], strict=True)
    }


def read_ended(reader: Reader, view: View, fact_ids: Sequence[str]) -> dict[str, EndedFact]:
    """For facts that other episodes ended."""
    rows = reader.read(
        f"UNWIND $facts AS id {_ended(view)} AS ended",
        facts=fact_ids,
        ending_after=_ending_after(view),
        **scope(view),
    )
    return _to_ended([row["ended"] for row in rows])


def _ended(view: View) -> str:
    """For the fact `id`. A later episode may since have taken the place of the one that ended it."""
    return f"""{_FACT_BY_ID} WHERE {standing("f")}
        RETURN [id, f.written_object, (COLLECT {{
            MATCH ()-[x:RELATES_TO {{slot_key: f.slot_key}}]->() USING INDEX x:RELATES_TO(slot_key, to_us)
            WHERE {believed("f", "end_rules", view)} = 'single_valued' AND x.to_us > $ending_after
                AND {visible("x", view)} AND x.weight >= 0
            RETURN x.episodes[0] ORDER BY x.order DESC LIMIT 1
        }} + COLLECT {{
            MATCH (cause:Episodic {{uuid: {believed("f", "end_causes", view)}}})
            USING INDEX cause:Episodic(uuid)
            MATCH (x:Episodic {{chain: cause.chain}}) USING INDEX x:Episodic(chain, to_us)
            WHERE x.to_us > $ending_after AND x.group_id = f.group_id AND {visible("x", view)} RETURN x.uuid
        }})[0], {end("f", view)}]"""


def _ending_after(view: View) -> Instant:
    return EARLIEST if view.is_past else to_microseconds(view.as_of)


def _to_ended(rows: list[list[Any]]) -> dict[str, EndedFact]:
    return {id: EndedFact(*parts) for id, *parts in rows}


def read_begun_facts(reader: Reader, view: View, ids: Sequence[str]) -> list[Fact]:
    """Those that stand and began by `as_of`, ended or not, in the order given."""
    [row] = reader.read(
        f"""{_FACT} WHERE {standing("f")} AND f.from_us <= $as_of
        RETURN collect({fact_shape("f", view)}) AS facts""",
        facts=ids,
        **scope(view),
    )
    facts = {fact["uuid"]: to_fact(fact) for fact in row["facts"]}
    return [facts[id] for id in ids if id in facts]


def read_names(reader: Reader, view: View, fact_ids: Sequence[str]) -> dict[str, Names]:
    """The three parts of each visible fact, with its stored group id."""
    [row] = reader.read(
        f"""{_FACT} WHERE {visible("f", view)}
        RETURN collect([id, f.group_id, startNode(f).name, f.name, endNode(f).name]) AS facts""",
        facts=list(set(fact_ids)),
        **scope(view),
    )
    return {id: Names(*names) for id, *names in row["facts"]}
