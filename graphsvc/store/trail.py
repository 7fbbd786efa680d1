"""The audit trail: who changed keys, policies and reviews, and who erased. It holds ids, never content."""

from graphsvc.model.order import sortable
from graphsvc.model.times import Instant
from graphsvc.model.versions import new_id
from graphsvc.store.database import Reader, Row, Transaction

# Stands in for a group id on events about the whole service; no group can have it.
SERVICE = "*"


def record_event(
    transaction: Transaction, group_id: str, at: Instant, actor: str, event: str, subject: str
) -> None:
    transaction.write(
        """CREATE (:Event {group_id: $group, at_us: $at, order: $order, actor: $actor, event: $event,
            subject: $subject})""",
        group=group_id,
        at=at,
        order=sortable(at) + new_id()[:8],
        actor=actor,
        event=event,
        subject=subject,
    )


def list_events(reader: Reader, group_ids: list[str], before: str, limit: int) -> list[Row]:
    rows = reader.read(
        """UNWIND $groups AS group CALL (group) {
            MATCH (e:Event {group_id: group}) WHERE e.order < $before
            RETURN e ORDER BY e.order DESC LIMIT $limit
        }
        RETURN properties(e) AS event ORDER BY e.order DESC LIMIT $limit""",
        groups=group_ids,
        before=before,
        limit=limit,
    )
    return [row["event"] for row in rows]
