"""Neighbourhoods and paths. Everything here is derived from the facts visible at the asked times."""

from pydantic import Field

from graphsvc.memory.caller import Caller, echo
from graphsvc.memory.rereading import rereads
from graphsvc.model.episodes import Fact, Reply
from graphsvc.model.groups import public_group_id
from graphsvc.model.queries import Answered, EntityQuery, PathQuery
from graphsvc.model.views import View
from graphsvc.store.database import Row
from graphsvc.store.entities import facts_around, find_entities, shortest_paths

DESCRIBING_FACTS = 5


class Neighbour(Reply):
    id: str
    name: str
    type: str | None
    distance: int


class Neighbourhood(Reply):
    id: str
    group_id: str
    name: str
    type: str | None
    description: str = Field(description="Its newest facts, in words.")
    neighbours: list[Neighbour]
    facts: list[Fact]
    truncated: bool


class Entities(Answered):
    entities: list[Neighbourhood]


class Path(Reply):
    group_id: str
    entities: list[str]
    facts: list[Fact]


class Paths(Answered):
    paths: list[Path]


@rereads
def get_entities(caller: Caller, query: EntityQuery) -> Entities:
    view = caller.view(query)
    centres = find_entities(caller.database, view, query.name)
    return Entities(
        **echo(view), entities=[_neighbourhood(caller, view, query, centre) for centre in centres]
    )


@rereads
def get_paths(caller: Caller, query: PathQuery) -> Paths:
    view = caller.view(query)
    found = shortest_paths(
        caller.database,
        view,
        query.start,
        query.to,
        depth=query.depth,
        denials=query.denials,
        limit=query.limit,
    )
    paths = [Path(group_id=facts[0].group_id, entities=names, facts=facts) for names, facts in found]
    return Paths(**echo(view), paths=paths)


def entity_types(facts: list[Fact]) -> dict[str, str]:
    """By entity name; the first fact that gives a type wins."""
    ends = (end for f in reversed(facts) for end in ((f.object, f.object_type), (f.subject, f.subject_type)))
    return {name: entity_type for name, entity_type in ends if entity_type}


def describe(name: str, facts: list[Fact]) -> str:
    own = [fact for fact in facts if name in (fact.subject, fact.object)][:DESCRIBING_FACTS]
    # A fact's own sentence may also state others, which have ended.
    negation = {True: "not ", False: ""}
    return "; ".join(
        dict.fromkeys(
            f"{f.subject} {negation[f.weight < 0]}{f.predicate.replace('_', ' ')} {f.object}" for f in own
        )
    )


def _neighbourhood(caller: Caller, view: View, query: EntityQuery, centre: Row) -> Neighbourhood:
    facts: list[Fact] = []
    reached: dict[str, Row] = {centre["key"]: centre | {"distance": 0}}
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
                reached.setdefault(entity["key"], entity | {"distance": distance + 1})
        if truncated := len(found) > room:
            break
    types = entity_types(facts)
    return Neighbourhood(
        id=centre["id"],
        group_id=public_group_id(centre["group_id"]),
        name=centre["name"],
        type=types.get(centre["name"]),
        description=describe(centre["name"], facts),
        neighbours=[Neighbour(**e, type=types.get(e["name"])) for e in reached.values() if e["distance"]],
        facts=facts,
        truncated=truncated,
    )
