"""The episodes that knowledge entries are made of."""

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.shapes import episode_shape, to_episode
from graphsvc.store.visibility import scope, standing

_OF_TYPE = "MATCH (e:Episodic {type_key: $type}) USING INDEX e:Episodic(type_key, order) WHERE e.order > ''"
_OF_FACET = """MATCH (e:Episodic {facet_key: $facet}) USING INDEX e:Episodic(facet_key, to_us)
    WHERE e.to_us IS NOT NULL AND e.type_key = $type"""


def standing_episodes(
    reader: Reader, view: View, episode_type: str, facet: str | None = None
) -> list[Episode]:
    """One group's, ended or not, oldest first."""
    [group] = view.groups
    rows = reader.read(
        f"""{_OF_FACET if facet else _OF_TYPE} AND {standing("e")}
        RETURN {episode_shape("e", view)} AS episode ORDER BY e.order""",
        type=keys.term_in(group.id, episode_type),
        facet=facet and keys.facet_key(group.id, facet),
        **scope(view),
    )
    return [to_episode(row["episode"]) for row in rows]


def ids_of_type(
    tx: GroupTransaction, episode_type: str, *, tag: str | None = None, facet_prefix: str = ""
) -> list[str]:
    """Retracted and corrected ones too, since a past `known_at` shows them."""
    rows = tx.read(
        f"""{_OF_TYPE} AND e.group_id = $group AND ($tag IS NULL OR $tag IN e.tags)
        AND coalesce(e.facet, '') STARTS WITH $facet_prefix RETURN e.uuid AS id""",
        facet_prefix=facet_prefix,
        type=keys.term_in(tx.group.id, episode_type),
        tag=tag,
    )
    return [row["id"] for row in rows]
