"""Declared second spellings of entities, at any record time."""

from collections.abc import Iterable
from dataclasses import dataclass

from graphsvc.model.names import name_key
from graphsvc.model.times import OPEN, Instant


@dataclass(frozen=True, slots=True)
class Alias:
    name: str
    alias: str
    known_from: Instant
    known_to: Instant = OPEN


class Aliases:
    """The aliases that stand at one record time. They never form a loop."""

    def __init__(self, recorded: Iterable[Alias], known_at: Instant = OPEN - 1) -> None:
        self._by_spelling = {
            name_key(alias.alias): alias
            for alias in recorded
            if alias.known_from <= known_at < alias.known_to
        }

    def standing(self) -> list[Alias]:
        return sorted(self._by_spelling.values(), key=lambda alias: alias.known_from)

    def declared(self, spelling: str) -> Alias | None:
        return self._by_spelling.get(name_key(spelling))

    def resolve(self, spelling: str) -> str:
        """The name of the entity that a spelling stands for."""
        while alias := self.declared(spelling):
            spelling = alias.name
        return spelling
