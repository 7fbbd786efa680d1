"""Listing, making, changing and deleting groups."""

from typing import Any

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Recorded
from graphsvc.contract.errors import Invalid
from graphsvc.contract.fields import validated
from graphsvc.contract.groups import GroupList, GroupResource
from graphsvc.contract.queries import OptionalPaging
from graphsvc.core.caller import Caller
from graphsvc.core.deletion import clear
from graphsvc.core.groups import existing_or_new, save_resource
from graphsvc.core.paging import part_of
from graphsvc.core.writing.edit import editing
from graphsvc.model.times import from_microseconds
from graphsvc.store.trail import SERVICE, record_event
from graphsvc.store.whole_groups import offline_groups


def list_groups(caller: Caller, query: OptionalPaging) -> GroupList:
    # The personal group comes first.
    listed = {f"{group.kind != 'personal':d}{group.public_id}": group for group in caller.listed_groups()}
    page, cursor = part_of(listed, query)
    return GroupList(groups=[_present(caller, group) for group in page], next_cursor=cursor)


def get_group(caller: Caller, name: str) -> GroupResource:
    return _present(caller, caller.group(name))


def put_group(caller: Caller, name: str, resource: GroupResource) -> tuple[GroupResource, bool]:
    """Make the group, or replace its resource. Also says whether it was made."""
    with editing(caller, existing_or_new(caller, name), "admin") as edit:
        is_new = edit.group.created is None
        save_resource(edit, resource)
        return _present(caller, edit.group), is_new


def patch_group(caller: Caller, name: str, patch: dict[str, Any]) -> GroupResource:
    with editing(caller, caller.group(name, "admin"), "admin") as edit:
        merged = _merge(edit.group.resource.model_dump(mode="json", exclude_defaults=True), patch)
        save_resource(edit, validated(GroupResource, merged))
        return _present(caller, edit.group)


def _merge(current: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """RFC 7386, to the two levels that a resource has: null removes, and objects merge."""
    merged = current | patch
    for name, value in patch.items():
        if isinstance(value, dict):
            merged[name] = _without_nulls(
                current[name] | value if isinstance(current.get(name), dict) else value
            )
    return _without_nulls(merged)


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _present(caller: Caller, group: Group) -> GroupResource:
    fields: dict[str, Any] = dict(group.resource) | {"auto_write": group.auto_write}
    return GroupResource.model_construct(
        **fields,
        group_id=group.public_id,
        kind=group.kind,
        owner=group.owner,
        recorded_at=None if group.saved is None else from_microseconds(group.saved),
        actions=caller.actions(group),
    )


def delete_group(caller: Caller, name: str) -> Recorded:
    group = caller.group(name, "admin")
    if group.kind != "scratch":
        raise Invalid(
            f"Only a scratch group can be deleted, and {name} is {group.kind}. Retract its sources."
        )
    with editing(caller, group, "admin") as edit:
        offline = offline_groups.take_offline(edit.tx)
        record_event(edit.tx.transaction, SERVICE, edit.tx.at, caller.principal.id, "group_deleted", name)
    clear(caller.memory, offline)
    return Recorded(recorded_at=edit.tx.time)
