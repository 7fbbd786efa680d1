"""Declaring an alias within an edit, which moves facts to the entity that it names."""

from collections.abc import Iterable
from dataclasses import replace

from graphsvc.contract.errors import Invalid, Taken
from graphsvc.contract.writes import HumanSignal
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.path import record_or_refuse
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.submission import attestation
from graphsvc.model.aliases import Alias
from graphsvc.model.names import name_key
from graphsvc.store import groups as stored
from graphsvc.store.writing.spans import AffectedFact, facts_ended_by
from graphsvc.store.writing.versions import fact_versions_at
from graphsvc.store.writing.withdrawal import move_facts


def declare_alias(edit: Edit, name: str, spelling: str, signal: HumanSignal | None) -> Alias:
    aliases = edit.group.aliases
    is_one_entity = name_key(aliases.resolve(name)) == name_key(aliases.resolve(spelling))
    if declared := aliases.declared(spelling):
        if is_one_entity:
            return declared
        raise Taken(f"{spelling} is already an alias of {declared.name}. Delete that alias first.")
    if is_one_entity:
        raise Invalid(f"{name} and {spelling} already name one entity, {aliases.resolve(name)}.")
    if edit.group.created is None:
        edit.save(edit.group)
    alias = Alias(name, spelling, edit.tx.at)
    stored.add_alias(edit.tx, alias)
    take_up_aliases(edit, (*edit.group.recorded_aliases, alias), spelling, signal)
    return alias


def take_up_aliases(
    edit: Edit, aliases: tuple[Alias, ...], spelling: str, signal: HumanSignal | None
) -> None:
    """Take up new aliases, which differ from the old only in what `spelling` resolves to."""
    entity = edit.group.aliases.resolve(spelling)
    edit.tx.group = replace(edit.group, recorded_aliases=aliases)
    if facts := fact_versions_at(edit.tx, entity):
        plan = Plan(edit.tx, reconsidered=move_facts(edit.tx, facts, entity))
        plan.is_attested = attestation(edit.caller, edit.group, signal) is not None
        record_or_refuse(edit, plan)


def reconsider_entities(edit: Edit, names: Iterable[str]) -> None:
    """For spellings that have become one: put their facts where aliases lead, and work out their ends."""
    episode_ids: set[str] = set()
    moved: list[AffectedFact] = []
    for name in names:
        if facts := fact_versions_at(edit.tx, name):
            moved += move_facts(edit.tx, facts, name)
            episode_ids.update(fact.episode_id for fact in facts)
    edit.record(Plan(edit.tx, reconsidered=moved + facts_ended_by(edit.tx, list(episode_ids), [])))
