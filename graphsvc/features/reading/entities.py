"""Neighbourhoods and paths. Everything here is derived from the facts visible at the asked times."""

from graphsvc.access.views import View
from graphsvc.contract.episodes import Fact
from graphsvc.contract.queries import EntityQuery, FactQuery, PathQuery
from graphsvc.contract.reading import Entities, Neighbour, Neighbourhood, Path, Paths
from graphsvc.core.caller import Caller, echo
from graphsvc.core.descriptions import describe, entity_types
from graphsvc.core.one_state import in_one_state
from graphsvc.features.reading.misses import missed_facts
from graphsvc.model.entities import Entity
from graphsvc.model.groups import public_group_id
from graphsvc.store.database import Row
from graphsvc.store.reading.entities import facts_around, find_entities, shortest_paths


@in_one_state
def get_entities(caller: Caller, query: EntityQuery) -> Entities:
    view = caller.view(query)
    centres = find_entities(caller.database, view, Entity(query.name, query.key))
    answered = echo(view)
    if not (centres or query.key):
        answered["warnings"] += missed_facts(caller, view, FactQuery(entity=query.name, denials=True))
    return Entities(**answered, entities=[_neighbourhood(caller, view, query, centre) for centre in centres])


@in_one_state
def get_paths(caller: Caller, query: PathQuery) -> Paths:
    view = caller.view(query)
    found = shortest_paths(
        caller.database,
        view,
        Entity(query.start, query.from_key),
        Entity(query.to, query.to_key),
        depth=query.depth,
        denials=query.denials,
        limit=query.limit,
    )
    paths = [Path(group_id=facts[0].group_id, entities=names, facts=facts) for names, facts in found]
    return Paths(**echo(view), paths=paths)


def _entity(row: Row) -> Entity:
    return Entity(row["name"], row["key"])


def _neighbourhood(caller: Caller, view: View, query: EntityQuery, centre: Row) -> Neighbourhood:
    facts: list[Fact] = []
    reached: dict[str, Row] = {centre["indexed"]: centre | {"distance": 0}}
    truncated = False
    for distance in range(query.depth):
        frontier = [key for key, entity in reached.items() if entity["distance"] == distance]
        room, seen = query.limit - len(facts), [fact.id for fact in facts]
        found = facts_around(
            caller.database, view, frontier, seen=seen, denials=query.denials, limit=room + 1
        )
        for fact, entities in found[:room]:
            facts.append(fact)
            for entity in entities:
                reached.setdefault(entity["indexed"], entity | {"distance": distance + 1})
        if truncated := len(found) > room:
            break
    types = entity_types(facts)
    return Neighbourhood(
        id=centre["id"],
        group_id=public_group_id(centre["group_id"]),
        name=centre["name"],
        key=centre["key"],
        type=types.get(_entity(centre)),
        description=describe(_entity(centre), facts),
        neighbours=[Neighbour(**e, type=types.get(_entity(e))) for e in reached.values() if e["distance"]],
        facts=facts,
        truncated=truncated,
    )
