"""Declaring that two spellings are one entity, and taking that back."""

from dataclasses import replace
from datetime import datetime

from graphsvc.memory.caller import Caller, echo
from graphsvc.memory.edit import Edit, editing
from graphsvc.memory.paging import Cursor, page_of
from graphsvc.memory.retraction import Signalled, require_attested_ends
from graphsvc.model.aliases import Alias
from graphsvc.model.episodes import Recorded, Reply
from graphsvc.model.errors import Invalid, NotFound, Taken
from graphsvc.model.fields import Name
from graphsvc.model.names import digest, name_key
from graphsvc.model.order import sortable
from graphsvc.model.queries import Moment, Page, Paging
from graphsvc.model.times import from_microseconds
from graphsvc.store import groups as stored
from graphsvc.store.versions import fact_versions_at
from graphsvc.store.withdrawal import move_facts


class NewAlias(Signalled):
    name: Name
    alias: Name


class AliasRemoval(Signalled):
    alias: Name
    name: Name | None = None


class AliasQuery(Paging, Moment):
    pass


class DeclaredAlias(Reply):
    name: str
    alias: str
    recorded_at: datetime


class AliasList(Page):
    aliases: list[DeclaredAlias]


def list_aliases(caller: Caller, group_name: str, query: AliasQuery) -> AliasList:
    group = caller.group(group_name)
    view, after = caller.view_of([group], query), Cursor.of(query).position or ""
    positioned = sorted(
        (
            (sortable(alias.known_from) + digest(alias.alias)[:8], alias)
            for alias in view.aliases(group).standing()
        ),
        key=lambda pair: pair[0],
    )
    page, following = page_of([pair for pair in positioned if pair[0] > after], query.limit, view)
    return AliasList(**echo(view), aliases=list(map(_present, page)), next_cursor=following)


def add_alias(caller: Caller, group_name: str, new: NewAlias) -> DeclaredAlias:
    with editing(caller, caller.group(group_name, "write"), "write") as edit:
        alias = declare_alias(edit, new.name, new.alias)
        require_attested_ends(edit, new.human_signal)
        return _present(alias)


def declare_alias(edit: Edit, name: str, spelling: str) -> Alias:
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
    _move_to(edit, (*edit.group.recorded_aliases, alias), spelling)
    return alias


def remove_alias(caller: Caller, group_name: str, removal: AliasRemoval) -> Recorded:
    with editing(caller, caller.group(group_name, "write"), "write") as edit:
        alias = edit.group.aliases.declared(removal.alias)
        if alias is None or name_key(removal.name or alias.name) != name_key(alias.name):
            raise NotFound(f"{group_name} has no such alias.")
        stored.end_alias(edit.tx, alias)
        ended = replace(alias, known_to=edit.tx.at)
        _move_to(edit, tuple(ended if a == alias else a for a in edit.group.recorded_aliases), removal.alias)
        require_attested_ends(edit, removal.human_signal)
        return Recorded(recorded_at=edit.tx.time)


def _move_to(edit: Edit, aliases: tuple[Alias, ...], spelling: str) -> None:
    """Take up new aliases, which differ from the old only in what `spelling` resolves to."""
    entity = edit.group.aliases.resolve(spelling)
    edit.tx.group = replace(edit.group, recorded_aliases=aliases)
    if facts := fact_versions_at(edit.tx, entity):
        edit.reconsider(move_facts(edit.tx, facts, entity))


def _present(alias: Alias) -> DeclaredAlias:
    return DeclaredAlias(name=alias.name, alias=alias.alias, recorded_at=from_microseconds(alias.known_from))
