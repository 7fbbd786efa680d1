"""The audit trail: who changed keys, policies and reviews, and who erased. It holds ids, never content."""

import itertools
import json
import secrets
from dataclasses import dataclass
from typing import Any

from graphsvc.model.order import sortable
from graphsvc.model.times import OPEN, Instant
from graphsvc.store.database import Reader, Transaction

# Orders a process's events that share an instant, as they do while its clock is behind another's.
_SEQUENCE = itertools.count(secrets.randbits(31))
# Stands in for a group id on events about the whole service; no group can have it.
SERVICE = "*"


@dataclass(frozen=True)
class StoredEvent:
    order: str
    group_id: str
    at: Instant
    actor: str
    event: str
    subject: str
    details: dict[str, Any]


def record_event(
    transaction: Transaction, group_id: str, at: Instant, actor: str, event: str, subject: str, **details: Any
) -> None:
    transaction.write(
        """CREATE (:Event {group_id: $group, at_us: $at, order: $order, actor: $actor, event: $event,
            subject: $subject, details: $details})""",
        group=group_id,
        at=at,
        order=f"{sortable(at)}{next(_SEQUENCE) % 2**32:08x}",
        actor=actor,
        event=event,
        subject=subject,
        details=json.dumps(details) if details else None,
    )


def list_events(reader: Reader, group_ids: list[str], before: str | None, limit: int) -> list[StoredEvent]:
    """Newest first."""
    rows = reader.read(
        """UNWIND $groups AS group CALL (group) {
            MATCH (e:Event {group_id: group}) WHERE e.order < $before
            RETURN e ORDER BY e.group_id DESC, e.order DESC LIMIT $limit
        }
        RETURN e.order AS order, e.group_id AS group_id, e.at_us AS at, e.actor AS actor, e.event AS event,
            e.subject AS subject, e.details AS details
        ORDER BY order DESC LIMIT $limit""",
        groups=group_ids,
        before=before or sortable(OPEN),
        limit=limit,
    )
    return [StoredEvent(**row | {"details": json.loads(row["details"] or "{}")}) for row in rows]
