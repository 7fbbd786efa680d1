"""Making groups, and reading and changing their resources."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import Field

from graphsvc.access.permissions import permissions
from graphsvc.access.rules import check_rule
from graphsvc.memory.caller import Caller
from graphsvc.memory.deletion import clear_leftovers
from graphsvc.memory.edit import Edit, editing
from graphsvc.memory.paging import part_of
from graphsvc.memory.trail import record_policy
from graphsvc.model.episodes import Reply
from graphsvc.model.errors import Forbidden, Invalid, Taken
from graphsvc.model.fields import Body, GroupId, validated
from graphsvc.model.groups import PERMISSIONS, Group, Kind, Permission, Resource, kind_of
from graphsvc.model.queries import OptionalPaging
from graphsvc.model.times import from_microseconds
from graphsvc.store.groups import alias_is_taken
from graphsvc.store.hiding import is_hidden
from graphsvc.store.spans import facts_with_predicates


class GroupResource(Resource):
    """A reply can be edited and sent back: the fields that the service sets are then ignored."""

    group_id: str | None = None
    kind: Kind | None = None
    owner: str | None = None
    recorded_at: datetime | None = None
    actions: list[Permission] | None = Field(None, description="What the caller may do here.")


class GroupList(Reply):
    groups: list[GroupResource]
    next_cursor: str | None


class _Named(Body):
    group_id: GroupId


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
        return _save(edit, resource), is_new


def patch_group(caller: Caller, name: str, patch: dict[str, Any]) -> GroupResource:
    with editing(caller, caller.group(name, "admin"), "admin") as edit:
        merged = _merge(edit.group.resource.model_dump(mode="json", exclude_defaults=True), patch)
        return _save(edit, validated(GroupResource, merged))


def ensure_scratch_group(caller: Caller, name: str) -> None:
    """Make a scratch group on first use, and leave an existing one as it is."""
    if kind_of(name) != "scratch":
        raise Invalid("A scratch group's id starts with scratch-.")
    group = caller.find(name)
    if group is None or not caller.may("read", group):
        with editing(caller, existing_or_new(caller, name), "write") as edit:
            if edit.group.created is None:
                _save(edit, GroupResource())
        caller.refresh()


def existing_or_new(caller: Caller, name: str) -> Group:
    validated(_Named, {"group_id": name})
    kind = kind_of(name)
    if caller.find(name) is None and (kind == "scratch" or (kind == "shared" and caller.principal.admin)):
        _free_name(caller, name)
    group = caller.find(name)
    if group and caller.may("read", group):
        return caller.group(name, "admin")
    if kind == "personal":
        raise Invalid("Ids of that form are reserved. Your own group is `personal`.")
    if kind == "scratch":
        if group:
            raise Taken(f"{name} belongs to another principal. Pick another name.")
        return Group(name, Resource(), caller.principal.id)
    if not caller.principal.admin:
        raise Forbidden("Only a service admin may create a shared group. Anyone may create scratch-NAME.")
    return Group(name, Resource(), None)


def _free_name(caller: Caller, name: str) -> None:
    clear_leftovers(caller.memory, name)
    if is_hidden(caller.database, name):
        raise Taken(f"{name} is being restored. Wait for that, or run the restore again if it was cut short.")
    caller.refresh()


def _save(edit: Edit, sent: GroupResource) -> GroupResource:
    before = edit.group
    check_resource(before, sent)
    if sent.alias and alias_is_taken(edit.tx, sent.alias):
        raise Taken(f"Another group has the alias {sent.alias}. Pick another.")
    edit.save(
        replace(before, resource=Resource(**{name: getattr(sent, name) for name in Resource.model_fields}))
    )
    if changed := before.single_valued ^ edit.group.single_valued:
        edit.reconsider(facts_with_predicates(edit.tx, changed))
    record_policy(edit, before)
    return _present(edit.caller, edit.group)


def check_resource(group: Group, sent: GroupResource) -> None:
    if sent.group_id not in (None, group.public_id):
        raise Invalid(f"group_id is {sent.group_id}, but the address names {group.public_id}.")
    if sent.kind not in (None, group.kind):
        raise Invalid(f"The id decides the kind: {group.public_id} is {group.kind}, not {sent.kind}.")
    if sent.alias and group.kind != "shared":
        raise Invalid("Only a shared group can have an alias.")
    rules = sent.access.model_dump(exclude_none=True)
    if rules and group.kind == "personal":
        raise Invalid("A personal group cannot be shared. Use a scratch group for that.")
    for action, rule in rules.items():
        check_rule(action, rule)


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
    held = permissions(caller.principal, group)
    fields: dict[str, Any] = dict(group.resource) | {"auto_write": group.auto_write}
    return GroupResource.model_construct(
        **fields,
        group_id=group.public_id,
        kind=group.kind,
        owner=group.owner,
        recorded_at=None if group.saved is None else from_microseconds(group.saved),
        actions=[permission for permission in PERMISSIONS if permission in held],
    )
