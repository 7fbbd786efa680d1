"""Finding entities: by a question, or by an id or a name."""

from graphsvc.contract.errors import NotFound
from graphsvc.contract.queries import Query, SearchQuery
from graphsvc.contract.search import FoundEntities, FoundEntity, ResolveQuery
from graphsvc.core.caller import Caller, echo
from graphsvc.core.descriptions import DESCRIBING_FACTS, describe, entity_types
from graphsvc.core.one_state import in_one_state
from graphsvc.features.search.hybrid import search
from graphsvc.features.search.names import Names
from graphsvc.features.search.spellings import resolve
from graphsvc.model.entities import Entity
from graphsvc.model.groups import public_group_id
from graphsvc.store.namesakes import indexed_keys
from graphsvc.store.reading.entities import entity_by_id, find_entities, summarise_entities

_NAMES_TRIED = 100
_SUGGESTED = 3


@in_one_state
def search_entities(caller: Caller, query: SearchQuery) -> FoundEntities:
    """The entity of that very name, then names that share its words, then those in the best facts."""
    view = caller.view(query)
    groups = {name: group for group in view.groups for name in (group.id, group.public_id)}
    named: list[tuple[str, str]] = [
        *((group.id, query.query) for group in view.groups),
        *Names(caller, view).with_words(query.query, max(_NAMES_TRIED, query.limit)),
    ]
    named += [(f.group_id, name) for f in search(caller, query).facts for name in (f.subject, f.object)]
    resolved = [(groups[id].id, view.aliases(groups[id]).resolve(name)) for id, name in named if id in groups]
    keys = indexed_keys(caller.database, view.groups, resolved)
    found = summarise_entities(caller.database, view, keys, limit=query.limit, facts=DESCRIBING_FACTS)
    entities = [
        FoundEntity(
            id=entity_id,
            group_id=facts[0].group_id,
            name=entity.name,
            key=entity.key,
            type=entity_types(facts).get(entity),
            summary=describe(entity, facts),
        )
        for entity_id, entity, facts in found
    ]
    return FoundEntities(**echo(view), entities=entities)


@in_one_state
def identify(caller: Caller, nodes: list[str], query: Query) -> tuple[list[Entity], Query]:
    """Entities given by id or by name, and the query narrowed to the group of those ids.

    An id stands for its name, so after a merge it leads to the entity that took that name as an alias.
    """
    by_id = [entity_by_id(caller.database, caller.view_by_id(query), node) for node in nodes]
    if groups := {public_group_id(found[1]) for found in by_id if found}:
        # Nothing crosses groups, so ids from two of them leave none to look in.
        query = Query(
            as_of=query.as_of, known_at=query.known_at, groups=[*groups] if len(groups) == 1 else []
        )
    for node, found in zip(nodes, by_id, strict=True):
        if not found and not find_entities(caller.database, caller.view(query), Entity(node)):
            near = resolve(caller, ResolveQuery(**dict(query), cue=node, limit=_SUGGESTED)).entities
            names = ", ".join(map(repr, dict.fromkeys(entity.name for entity in near)))
            nearest = f" The nearest: {names}." if names else ""
            raise NotFound(f"No entity that you may read has the id or name {node!r} at that time.{nearest}")
    return [found[0] if found else Entity(node) for node, found in zip(nodes, by_id, strict=True)], query
