"""Reading the audit trail, and recording a change of policy in it."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from graphsvc.memory.caller import Caller
from graphsvc.memory.edit import Edit
from graphsvc.memory.rereading import rereads
from graphsvc.model.episodes import Reply
from graphsvc.model.errors import Invalid
from graphsvc.model.fields import Items, Name
from graphsvc.model.groups import Group, public_group_id
from graphsvc.model.queries import Paging
from graphsvc.model.times import from_microseconds
from graphsvc.store.trail import SERVICE, StoredEvent, list_events


class TrailQuery(Paging):
    group: Annotated[
        Items[Name] | None,
        Field(description="Default: each group in which you hold `admin`; for a service admin, keys too."),
    ] = None


class Event(Reply):
    recorded_at: datetime
    group_id: str | None = Field(description="Null for an event of the whole service.")
    actor: str = Field(description="The principal who did it.")
    event: str
    subject: str = Field(description="The id of the key, group, review or episode.")
    details: dict[str, Any]


class Trail(Reply):
    events: list[Event]
    next_cursor: str | None


@rereads
def read_trail(caller: Caller, query: TrailQuery) -> Trail:
    if query.cursor and not re.fullmatch(r"[0-9a-f]{24}", query.cursor):
        raise Invalid("cursor: pass the next_cursor of an earlier reply, unchanged.")
    found = list_events(caller.database, _scope(caller, query), query.cursor, query.limit + 1)
    page = found[: query.limit]
    cursor = page[-1].order if len(found) > len(page) else None
    return Trail(events=list(map(_present, page)), next_cursor=cursor)


def record_policy(edit: Edit, before: Group) -> None:
    """Access rules are kept as written. Other fields can hold content, so only their names are."""
    group = edit.group
    changed = [name for name, value in group.resource if value != getattr(before.resource, name)]
    access = group.resource.access.model_dump(exclude_none=True)
    edit.log("group_saved", group.public_id, changed=changed, access=access)


def _scope(caller: Caller, query: TrailQuery) -> list[str]:
    if query.group:
        names = {name.strip() for names in query.group for name in names.split(",")}
        return [caller.group(name, "admin").id for name in sorted(names)]
    own = [group.id for group in caller.listed_groups() if caller.may("admin", group)]
    return [*own, SERVICE] if caller.principal.admin else own


def _present(event: StoredEvent) -> Event:
    return Event(
        recorded_at=from_microseconds(event.at),
        group_id=None if event.group_id == SERVICE else public_group_id(event.group_id),
        actor=event.actor,
        event=event.event,
        subject=event.subject,
        details=event.details,
    )
