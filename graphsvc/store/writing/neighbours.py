"""Reading the live episodes that a new one is compared with."""

from collections.abc import Sequence
from typing import NamedTuple

from graphsvc.contract.episodes import Fact
from graphsvc.contract.writes import Statement
from graphsvc.model.entities import Entity
from graphsvc.model.times import OPEN
from graphsvc.model.versions import Vector
from graphsvc.store import index_keys as keys
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.reading.episodes import facts_of
from graphsvc.store.shapes import to_fact
from graphsvc.store.visibility import scope

_NEAREST = 12
_EACH_WAY = 6
_MOST = 40
_LIVE = f"e.group_id = $group AND e.to_us > $at AND e.known_to = {OPEN}"
_BY_ID = f"MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid) WHERE {_LIVE}"
_COSINE = "2 * vector.similarity.cosine(e.content_embedding, $vector) - 1"


class NearEpisode(NamedTuple):
    id: str
    content: str
    facet: str | None
    similarity: float
    facts: list[Fact]


def read_neighbours(
    tx: GroupTransaction,
    vector: Vector,
    near: list[str],
    certain: list[str],
    facet: str | None,
    statements: Sequence[Statement],
) -> list[NearEpisode]:
    """The nearest of `near`, all of `certain`, and those with the same facet or a fact in the same slot."""
    group = tx.group
    slots = {
        keys.slot_key(group.id, Entity(group.aliases.resolve(s.subject), s.subject_key), s.predicate)
        for s in statements
    }
    rows = tx.read(
        f"""CALL () {{
            UNWIND $near AS id {_BY_ID} RETURN e ORDER BY {_COSINE} DESC LIMIT {_NEAREST}
          UNION
            MATCH (e:Episodic {{facet_key: $facet}}) USING INDEX e:Episodic(facet_key, to_us)
            WHERE {_LIVE} RETURN e ORDER BY e.order DESC LIMIT {_EACH_WAY}
          UNION
            UNWIND $slots AS slot CALL (slot) {{
                MATCH ()-[f:RELATES_TO {{slot_key: slot}}]->() USING INDEX f:RELATES_TO(slot_key, to_us)
                WHERE f.to_us > $at RETURN f ORDER BY f.order DESC LIMIT {_EACH_WAY}
            }}
            MATCH (e:Episodic {{uuid: f.episodes[0]}}) USING INDEX e:Episodic(uuid) WHERE {_LIVE}
            RETURN e LIMIT {_MOST}
          UNION
            UNWIND $certain AS id {_BY_ID} RETURN e
        }}
        RETURN e.uuid AS id, e.content AS content, e.facet AS facet, {facts_of("e", tx.view)} AS facts,
            {_COSINE} AS similarity""",
        vector=vector.tolist(),
        facet=facet and keys.facet_key(group.id, facet),
        slots=list(slots),
        near=list(set(near)),
        certain=certain,
        **scope(tx.view),
    )
    return [NearEpisode(facts=list(map(to_fact, row.pop("facts"))), **row) for row in rows]
