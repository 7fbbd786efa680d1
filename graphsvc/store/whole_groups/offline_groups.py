"""Groups that are being deleted or restored.

One small commit takes such a group offline, so that no read or write reaches it. It is then emptied or
filled in bounded transactions. Each of those takes the group's lock and checks the token in its `hidden`
property, so work that was taken over, or whose name has been used again, can do no harm.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from graphsvc.contract.errors import Interrupted
from graphsvc.model.times import Instant
from graphsvc.model.versions import new_id
from graphsvc.store.database import Database, Reader, Transaction
from graphsvc.store.groups import GroupTransaction, locked, next_version

_BATCH = 2_000
_GROUP = f"MATCH (g:Group {{group_id: $group}}) {locked('g')}"
BRING_ONLINE = "REMOVE g.hidden, g.hidden_us, g.personal, g.restoring"
# The large kinds, each through an index. Facts go first, so that no entity takes thousands with it.
_INDEXED = {
    "RELATES_TO": "MATCH ()-[x:RELATES_TO {group_id: $group}]->() WHERE x.order IS NOT NULL",
    "Episodic": "MATCH (x:Episodic {group_id: $group}) WHERE x.order IS NOT NULL",
    "Entity": "MATCH (x:Entity {group_id: $group})",
    "Review": "MATCH (x:Review {group_id: $group}) WHERE x.status IS NOT NULL AND x.order IS NOT NULL",
    "Event": "MATCH (x:Event {group_id: $group}) WHERE x.order IS NOT NULL",
    "Commit": "MATCH (x:Commit {group_id: $group}) WHERE x.at_us IS NOT NULL",
    "Idempotency": "MATCH (x:Idempotency {group_id: $group}) WHERE x.expires_us IS NOT NULL",
}


@dataclass(frozen=True)
class OfflineGroup:
    group_id: str
    token: str
    reopens: bool  # a group that was there before a restore, and comes back if that fails


def take_offline(tx: GroupTransaction, *, restoring: str | None = None) -> OfflineGroup:
    """For deletion, unless `restoring` names what is about to be restored."""
    offline = OfflineGroup(
        tx.group.id, new_id(), reopens=restoring is not None and tx.group.created is not None
    )
    tx.has_changed_group = True
    tx.write(
        """MATCH (g:Group {group_id: $group})
        SET g.hidden = $token, g.hidden_us = $at, g.restoring = $restoring, g.personal = $personal""",
        token=offline.token,
        restoring=restoring,
        personal=tx.group.kind == "personal",
    )
    return offline


def offline_ids(reader: Reader) -> list[str]:
    return [
        r["id"] for r in reader.read("MATCH (g:Group) WHERE g.hidden IS NOT NULL RETURN g.group_id AS id")
    ]


def is_offline(reader: Reader, group_id: str) -> bool:
    query = "MATCH (g:Group {group_id: $group}) WHERE g.hidden IS NOT NULL RETURN 1 AS found"
    return bool(reader.read(query, group=group_id))


def take_over(database: Database, group_id: str, silent_since: Instant) -> OfflineGroup | None:
    """Join a deletion, or end a restore that has written nothing since an instant."""
    with database.transaction() as transaction:
        rows = transaction.write(
            f"""{_GROUP} WHERE g.hidden IS NOT NULL AND (g.restoring IS NULL OR g.hidden_us < $since)
            SET g.hidden = CASE WHEN g.restoring IS NULL THEN g.hidden ELSE $token END
            RETURN g.hidden AS token, g.restoring IS NOT NULL AND g.created_us IS NOT NULL AS reopens""",
            group=group_id,
            since=silent_since,
            token=new_id(),
        )
    return OfflineGroup(group_id, **rows[0]) if rows else None


@contextmanager
def holding(database: Database, offline: OfflineGroup, now: Instant | None = None) -> Iterator[Transaction]:
    """One step of the work. `now` tells others that it is still going on."""
    with database.transaction() as transaction:
        held = transaction.read(
            f"""{_GROUP} WHERE g.hidden = $token
            SET g.hidden_us = coalesce($now, g.hidden_us) RETURN 1 AS held""",
            group=offline.group_id,
            token=offline.token,
            now=now,
        )
        if not held:
            raise Interrupted("Another request took this group over. Check what it holds now.")
        yield transaction


def clear_group(database: Database, offline: OfflineGroup) -> None:
    """Delete all that carries the group's id, and then the group itself unless it reopens."""
    for match in _matches(database, offline):
        deleted = _BATCH
        while deleted == _BATCH:
            with holding(database, offline) as transaction:
                [row] = transaction.write(
                    f"{match} WITH x LIMIT {_BATCH} DETACH DELETE x RETURN count(*) AS deleted",
                    group=offline.group_id,
                )
            deleted = row["deleted"]
    with holding(database, offline) as transaction:
        ending = BRING_ONLINE if offline.reopens else "DELETE g"
        transaction.write(f"{next_version(offline.group_id)} {ending}", group=offline.group_id)


def _matches(reader: Reader, offline: OfflineGroup) -> list[str]:
    """Every label is covered, so that a new kind of record is never left behind."""
    labels = [row["label"] for row in reader.read("CALL db.labels()") if row["label"].isidentifier()]
    matches = _INDEXED | {
        label: f"MATCH (x:`{label}` {{group_id: $group}})" for label in labels if label not in _INDEXED
    }
    kept = {"Group", "Event", "Commit"} if offline.reopens else {"Group"}
    return [match for label, match in matches.items() if label not in kept]
