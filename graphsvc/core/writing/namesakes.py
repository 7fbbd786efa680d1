"""Which keyed entity a bare name means when it is written."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from graphsvc.contract.writes import Statement
from graphsvc.model.entities import Entity, Keys, meant_key
from graphsvc.model.names import name_key
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.namesakes import keyed_entities
from graphsvc.store.writing.new_items import EpisodeFacts

_LISTED = 5


class Namesakes:
    """The keyed entities that stand, and those of the statements that are written together."""

    def __init__(self, tx: GroupTransaction, statements: Iterable[Statement]) -> None:
        self._aliases = tx.group.aliases
        written = {end for statement in statements for end in self._ends(statement)}
        keyed = sorted(end for end in written if end.key)
        stored = keyed_entities(
            tx.transaction,
            tx.group,
            names=(end.name for end in written if not end.key),
            with_keys=(end.key for end in keyed if end.key),
            standing=True,
        )
        self._stored = {entity.identity for entity in stored}
        self._keys: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, dict[str, str]] = defaultdict(dict)
        for name, key in (*stored, *keyed):
            if key:
                self._keys[name_key(name)].add(key)
                self._names[key].setdefault(name_key(name), name)

    def keys_of(self, statement: Statement) -> Keys:
        subject, target = (
            key or meant_key(self._keys.get(name_key(name), ())) for name, key in self._ends(statement)
        )
        return subject, target

    def bound(self, batch: EpisodeFacts) -> EpisodeFacts:
        if not self._keys:
            return batch
        return replace(batch, facts=[replace(f, meant=self.keys_of(f.statement)) for f in batch.facts])

    def doubts(self, batch: EpisodeFacts) -> list[str]:
        ends = (end for fact in batch.facts for end in self._ends(fact.statement)) if self._keys else ()
        return list(dict.fromkeys(filter(None, map(self._doubt, ends))))

    def _doubt(self, entity: Entity) -> str | None:
        name, key = entity
        if key is None and len(keys := sorted(self._keys.get(name_key(name), ()))) > 1:
            listed = ", ".join(keys[:_LISTED]) + (" and others" if len(keys) > _LISTED else "")
            return (
                f"{len(keys)} entities are called {name} (keys {listed}), so this one was kept apart from "
                "them. Give the fact a subject_key or object_key to say which is meant."
            )
        if key and entity.identity not in self._stored:
            others = [other for same, other in self._names[key].items() if same != name_key(name)]
            if others:
                return f"{name} and {others[0]} share the key {key}. If they are one, declare an alias."
        return None

    def _ends(self, statement: Statement) -> list[Entity]:
        return [Entity(self._aliases.resolve(name), key) for name, key in statement.ends]
