"""What was recorded in some groups between two record times, for the change feed."""

from dataclasses import dataclass

from graphsvc.access.views import View
from graphsvc.contract.feed import EpisodeChange, ReviewChange
from graphsvc.model.groups import public_group_id
from graphsvc.model.limits import LIST_ITEMS
from graphsvc.model.times import Instant
from graphsvc.store.database import Reader, Row
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.reviews import SHOWN_TO
from graphsvc.store.visibility import scope


@dataclass(frozen=True)
class Window:
    view: View
    after: Instant
    until: Instant  # inclusive
    author: str  # whose own reviews show
    reviewed: list[str]  # the groups in which every review shows

    @property
    def parameters(self) -> Row:
        own = {name: getattr(self, name) for name in ("after", "until", "author", "reviewed")}
        return scope(self.view) | own


_COMMITS = "MATCH (c:Commit {group_id: group}) WHERE $after < c.at_us <= $until"


def _reviews(time: str) -> str:
    return f"MATCH (r:Review {{group_id: group}}) WHERE $after < r.{time} <= $until AND {SHOWN_TO}"


def first_record_times(reader: Reader, window: Window, limit: int) -> list[Instant]:
    first = "ORDER BY at LIMIT $limit"
    rows = reader.read(
        f"""UNWIND $groups AS group CALL (group) {{
            {_COMMITS} RETURN c.at_us AS at {first}
            UNION {_reviews("submitted_us")} RETURN DISTINCT r.submitted_us AS at {first}
            UNION {_reviews("decided_us")} RETURN DISTINCT r.decided_us AS at {first}
        }}
        RETURN DISTINCT at {first}""",
        limit=limit,
        **window.parameters,
    )
    return [row["at"] for row in rows]


@dataclass(frozen=True)
class Commit:
    at: Instant
    group_id: str
    episodes: list[EpisodeChange]
    is_complete: bool


def commits_in(reader: Reader, window: Window) -> list[Commit]:
    rows = reader.read(
        f"""UNWIND $groups AS group {_COMMITS}
        RETURN c.at_us AS at, group, coalesce(size(c.episode_ids) <= $most, false) AS is_complete, COLLECT {{
            UNWIND c.episode_ids[..$most] AS id
            OPTIONAL MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = group
            RETURN [id, CASE
                WHEN e.known_from IS NULL THEN 'erased'
                WHEN e.known_from = c.at_us THEN 'stored'
                WHEN e.known_to <> c.at_us THEN 'changed'
                WHEN e.corrected_by IS NULL THEN 'retracted' ELSE 'corrected' END] ORDER BY e.order, id
        }} AS episodes ORDER BY at, group""",
        most=LIST_ITEMS,
        **window.parameters,
    )
    return list(map(_to_commit, rows))


def _to_commit(row: Row) -> Commit:
    group_id = public_group_id(row["group"])
    episodes = [EpisodeChange(id=id, group_id=group_id, change=change) for id, change in row["episodes"]]
    return Commit(row["at"], group_id, episodes, row["is_complete"])


def review_changes_in(reader: Reader, window: Window) -> list[tuple[Instant, ReviewChange]]:
    rows = reader.read(
        f"""UNWIND $groups AS group CALL (group) {{
            {_reviews("submitted_us")}
            RETURN r, r.submitted_us AS at, 'pending' AS status, null AS decision, null AS decided_by
            UNION ALL {_reviews("decided_us")}
            RETURN r, r.decided_us AS at, r.status AS status, r.decision AS decision,
                r.decided_by AS decided_by
        }}
        WITH * WHERE r.uuid IS NOT NULL
        RETURN at, r.uuid AS id, group, r.kind AS kind, r.author AS author, status, decision, decided_by
        ORDER BY at, r.order""",
        **window.parameters,
    )
    return [(row["at"], ReviewChange(**row, group_id=public_group_id(row["group"]))) for row in rows]


def touched_since(tx: GroupTransaction, after: Instant) -> set[str] | None:
    """The episodes that later commits wrote or changed. None if that may be any."""
    rows = tx.read(
        "MATCH (c:Commit {group_id: $group}) WHERE c.at_us > $after RETURN c.episode_ids AS ids", after=after
    )
    return None if any(row["ids"] is None for row in rows) else {id for row in rows for id in row["ids"]}
