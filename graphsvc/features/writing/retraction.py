"""Retracting episodes and sources, and erasing."""

from graphsvc.access.groups import Group
from graphsvc.contract.errors import Invalid, NotFound
from graphsvc.contract.writing import RetractedSource, Retraction, SourceRetraction, Versions, Withdrawn
from graphsvc.core.caller import Caller, unknown_episode
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.placement import Target, newest_version, require_standing
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.retraction import erase, retract
from graphsvc.model.groups import Permission
from graphsvc.model.times import from_microseconds
from graphsvc.model.versions import Version
from graphsvc.store.writing.versions import (
    fact_version,
    group_of_item,
    versions_by_id,
    versions_in_history,
    versions_in_sources,
)


def group_holding(caller: Caller, item_id: str) -> Group:
    """The readable group that holds an episode or a fact."""
    group_id = group_of_item(caller.database, caller.view_by_id(), item_id)
    if group_id is None:
        raise unknown_episode()
    return caller.groups.by_id[group_id]


def retract_episode(caller: Caller, episode_id: str, options: Retraction) -> Withdrawn:
    group = group_holding(caller, episode_id)
    permission = "admin" if options.erase else _permission_to_retract(caller, group)
    with editing(caller, caller.group(group.public_id, permission), permission) as edit:
        version = _find(edit, episode_id)
        if options.erase:
            return _erase(edit, version, options.versions)
        if newest_version(Plan(edit.tx), version) is None:
            return Withdrawn(recorded_at=from_microseconds(version.withdrawn or edit.tx.at))
        require_standing(Plan(edit.tx), Target(version))
        retract(edit, [version], options.human_signal)
        return Withdrawn(recorded_at=edit.tx.time)


def _erase(edit: Edit, named: Version, versions: Versions) -> Withdrawn:
    history = versions_in_history(edit.tx, named.place.chain)
    wordings = [each for each in history if each.place.original_id == named.place.original_id]
    chosen = {"one": [named], "corrections": wordings, "all": history}[versions]
    erase(edit, chosen)
    erased = dict.fromkeys(each.id for each in chosen)
    remaining = [each.id for each in history if each.id not in erased]
    warning = (
        f"Its history and exports still hold {len(remaining):,} other version{'s' * (len(remaining) != 1)}. "
        f"To remove {'them' if remaining[1:] else 'it'}, erase {''.join(remaining[:1])} with versions `all`."
    )
    return Withdrawn(
        recorded_at=edit.tx.time,
        erased=list(erased),
        remaining=remaining,
        warnings=[warning] if remaining else [],
    )


def retract_source(caller: Caller, group_name: str, options: SourceRetraction) -> RetractedSource:
    permission = _permission_to_retract(caller, caller.group(group_name))
    with editing(caller, caller.group(group_name, permission), permission) as edit:
        versions = versions_in_sources(edit.tx, edit.tx.view, [options.source_id])
        if not versions:
            raise NotFound(f"{group_name} has no source {options.source_id}.")
        standing = [version for version in versions if version.standing]
        retract(edit, standing, options.human_signal)
        at = edit.tx.at if standing else max(version.withdrawn or 0 for version in versions)
        return RetractedSource(recorded_at=from_microseconds(at), retracted=len(standing))


def _permission_to_retract(caller: Caller, group: Group) -> Permission:
    return "review" if caller.may("review", group) else "write"


def _find(edit: Edit, episode_id: str) -> Version:
    if version := versions_by_id(edit.tx, edit.tx.view, [episode_id]).get(episode_id):
        return version
    if found := fact_version(edit.tx, episode_id):
        raise Invalid(f"That is a fact. Retract its episode, {found[0].episode_id}, or supersede the fact.")
    raise unknown_episode()
