"""Telling apart items that speak of different entities by one name."""

from collections import defaultdict

from graphsvc.access.views import View
from graphsvc.contract.context import Item
from graphsvc.core.caller import Caller
from graphsvc.model.entities import Entity
from graphsvc.model.names import name_key
from graphsvc.store.reading.search import read_keyed_entities


def with_namesakes(caller: Caller, view: View, items: list[Item]) -> list[Item]:
    """A key takes up room, so it is given only where these items have more than one for a name."""
    if not items or not any(group.has_keys for group in view.groups):
        return items
    keyed = read_keyed_entities(caller.database, view, list({item.episode_id for item in items}))
    named = [_named_in(item.text, keyed[item.episode_id]) for item in items]
    keys = defaultdict(set)
    for entities in named:
        for entity in entities:
            keys[name_key(entity.name)].add(entity.key)
    return [
        item.model_copy(
            update={"namesakes": [str(each) for each in own if len(keys[name_key(each.name)]) > 1]}
        )
        for item, own in zip(items, named, strict=True)
    ]


def _named_in(text: str, entities: list[Entity]) -> list[Entity]:
    folded = name_key(text)
    return [entity for entity in entities if name_key(entity.name) in folded]
