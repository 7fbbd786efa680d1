"""A group's sources, in the order of their ids."""

from graphsvc.access.views import View
from graphsvc.contract.reading import ListedSource, SourceQuery
from graphsvc.model.times import OPEN, from_microseconds, to_microseconds
from graphsvc.store.database import Reader
from graphsvc.store.visibility import scope, standing

_COUNTED = f"{standing('e')} AND e.from_us <= $started_by"
# Read in the index's order, so that a page costs what its own sources hold.
_ALL = f"""MATCH (e:Episodic {{group_id: $group}}) USING INDEX e:Episodic(group_id, source_id)
    WHERE e.source_id > $after AND e.source_id < $before AND e.source_id >= $prefix AND {_COUNTED}
    WITH DISTINCT e.group_id AS group, e.source_id AS id ORDER BY group, id"""
_AMONG = f"""UNWIND $among AS wanted MATCH (e:Episodic {{uuid: wanted}}) USING INDEX e:Episodic(uuid)
    WHERE e.source_id > $after AND e.source_id STARTS WITH $prefix AND {_COUNTED}
    WITH DISTINCT e.source_id AS id ORDER BY id"""


def list_sources(
    reader: Reader, view: View, query: SourceQuery, after: str, among: list[str] | None
) -> list[ListedSource]:
    """One more than the limit. `among` narrows them to the sources of those episodes."""
    [group] = view.groups
    prefix = query.prefix or ""
    rows = reader.read(
        f"""{_ALL if among is None else _AMONG} LIMIT $limit
        CALL (id) {{
            MATCH (e:Episodic {{group_id: $group, source_id: id}}) USING INDEX e:Episodic(group_id, source_id)
            WHERE {_COUNTED}
            RETURN count(*) AS episodes, sum({_facts(view)}) AS facts, min(e.from_us) AS first,
                max(e.from_us) AS last, max(e.known_from) AS updated, collect(DISTINCT e.tags) AS tags,
                collect(DISTINCT e.author) AS authors
        }}
        RETURN * ORDER BY id""",
        group=group.id,
        after=after,
        prefix=prefix,
        before=prefix + "\U0010ffff",
        among=among,
        started_by=to_microseconds(query.as_of) if query.as_of else OPEN,
        limit=query.limit + 1,
        **scope(view),
    )
    return [
        ListedSource(
            source_id=row["id"],
            episodes=row["episodes"],
            facts=row["facts"],
            first_valid_at=from_microseconds(row["first"]),
            last_valid_at=from_microseconds(row["last"]),
            updated_at=from_microseconds(row["updated"]),
            tags=sorted({tag for tags in row["tags"] for tag in tags}),
            authors=sorted(row["authors"]),
        )
        for row in rows
        # A source can be retracted between the query's two reads of it.
        if row["episodes"]
    ]


def _facts(view: View) -> str:
    if not view.is_past:
        return "size(e.entity_edges)"
    # A model's facts are recorded after their episode.
    return f"""COUNT {{
        UNWIND e.entity_edges AS fact
        MATCH ()-[f:RELATES_TO {{uuid: fact}}]->() USING INDEX f:RELATES_TO(uuid) WHERE {standing("f")}
    }}"""
