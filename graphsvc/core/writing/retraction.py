"""Retracting and erasing episodes, within an edit."""

from collections.abc import Sequence

from graphsvc.contract.errors import Forbidden
from graphsvc.contract.writes import HumanSignal
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.path import record_or_refuse
from graphsvc.core.writing.placement import writers_of
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.submission import attestation
from graphsvc.model.versions import Version
from graphsvc.store.writing.withdrawal import erase_episodes


def retract(edit: Edit, versions: Sequence[Version], signal: HumanSignal | None) -> None:
    others = writers_of(edit.tx, edit.tx.view, versions) - {edit.caller.principal.id}
    if others and not edit.by_reviewer:
        raise Forbidden(f"Retracting what {min(others)} wrote needs `review`. You can supersede it instead.")
    plan = Plan(edit.tx)
    plan.retract(versions, attested=attestation(edit.caller, edit.group, signal) is not None)
    record_or_refuse(edit, plan)


def erase(edit: Edit, versions: Sequence[Version]) -> None:
    plan = Plan(edit.tx)
    plan.retract((version for version in versions if version.standing), attested=False)
    edit.record(plan)
    erase_episodes(edit.tx, [version.id for version in versions])
    for version in versions:
        edit.log("episode_erased", version.id)
