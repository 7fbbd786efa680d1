"""Making a group, and saving its resource."""

from dataclasses import replace

from graphsvc.access.groups import Group
from graphsvc.access.rules import check_rule
from graphsvc.contract.errors import Forbidden, Invalid, Taken
from graphsvc.contract.fields import Body, GroupId, validated
from graphsvc.contract.groups import GroupResource, Resource
from graphsvc.core.caller import Caller
from graphsvc.core.deletion import clear_leftovers
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.plan import Plan
from graphsvc.model.groups import kind_of
from graphsvc.store.groups import alias_is_taken
from graphsvc.store.whole_groups.offline_groups import is_offline
from graphsvc.store.writing.spans import facts_with_predicates


class _Named(Body):
    group_id: GroupId


def ensure_scratch_group(caller: Caller, name: str) -> None:
    """Make a scratch group on first use, and leave an existing one as it is."""
    if kind_of(name) != "scratch":
        raise Invalid("A scratch group's id starts with scratch-.")
    group = caller.find(name)
    if group is None or not caller.may("read", group):
        with editing(caller, existing_or_new(caller, name), "write") as edit:
            if edit.group.created is None:
                save_resource(edit, GroupResource())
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
    if is_offline(caller.database, name):
        raise Taken(f"{name} is being restored. Wait for that, or run the restore again if it was cut short.")
    caller.refresh()


def save_resource(edit: Edit, sent: GroupResource) -> None:
    before = edit.group
    check_resource(before, sent)
    if sent.alias and sent.alias != before.resource.alias and alias_is_taken(edit.tx, sent.alias):
        raise Taken(f"Another group has the alias {sent.alias}. Pick another.")
    edit.save(
        replace(before, resource=Resource(**{name: getattr(sent, name) for name in Resource.model_fields}))
    )
    if changed := before.single_valued ^ edit.group.single_valued:
        edit.record(Plan(edit.tx, reconsidered=facts_with_predicates(edit.tx, changed)))
    _record_policy(edit, before)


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


def _record_policy(edit: Edit, before: Group) -> None:
    """Access rules are kept as written. Other fields can hold content, so only their names are."""
    group = edit.group
    changed = [name for name, value in group.resource if value != getattr(before.resource, name)]
    access = group.resource.access.model_dump(exclude_none=True)
    edit.log("group_saved", group.public_id, changed=changed, access=access)
