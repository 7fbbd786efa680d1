"""What supersedes a part of an episode's record."""

from collections.abc import Sequence

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode
from graphsvc.store.database import Reader
from graphsvc.store.shapes import episode_shape, to_episode
from graphsvc.store.visibility import scope, visible


def read_amending(reader: Reader, view: View, episode_ids: Sequence[str]) -> dict[str, list[Episode]]:
    """The visible ones, newest first. A link to any version of a source counts for all of that source."""
    rows = reader.read(
        f"""UNWIND $episodes AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        MATCH ()-[link:LINKS {{amended_key: coalesce(e.source_key, id)}}]->()
        WITH DISTINCT id, e, startNode(link) AS new
        WHERE new.group_id = e.group_id AND new <> e AND {visible("new", view)}
        RETURN id, {episode_shape("new", view)} AS episode ORDER BY new.order DESC""",
        episodes=episode_ids,
        **scope(view),
    )
    found: dict[str, list[Episode]] = {}
    for row in rows:
        found.setdefault(row["id"], []).append(to_episode(row["episode"]))
    return found
