"""The MCP reference memory server's `memory.jsonl`, and what its `read_graph` returns."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from pydantic import Field

from graphsvc.files.exports.entries import Foreign, checked, each_record, lines_of, stated
from graphsvc.files.lines import Line, Notice, Reading, Unreadable
from graphsvc.model.names import name_key, term


class _Entity(Foreign):
    name: str = Field(min_length=1)
    kind: str = Field("", alias="entityType")
    observations: list[str] = Field(default_factory=list)


class _Relation(Foreign):
    subject: str = Field(alias="from")
    predicate: str = Field(alias="relationType")
    to: str


def is_mcp_memory(record: dict[str, Any]) -> bool:
    return "entityType" in record or "relationType" in record


def read_mcp_memory(records: Callable[[], Reading], path: str, source_id: str) -> Reading:
    """The file is one source, so what the server has deleted is retracted by the next import."""
    # An empty name gives a temporary file, which goes when it is closed.
    with closing(sqlite3.connect("")) as entities:
        entities.execute(
            "CREATE TABLE entity (folded TEXT, name TEXT, kind TEXT, PRIMARY KEY (folded, name))"
        )
        for item in records():
            with suppress(Unreadable):
                if isinstance(item, Line) and "relationType" not in item.body:
                    entity = checked(_Entity, item.body)
                    row = name_key(entity.name), entity.name, entity.kind
                    entities.execute("INSERT OR IGNORE INTO entity VALUES (?, ?, ?)", row)
        yield Notice(path, "the memory server keeps no dates, so all of this counts from its first import")
        yield from each_record(records(), _Graph(entities, source_id).read, source_id)


class _Graph:
    def __init__(self, entities: sqlite3.Connection, source_id: str) -> None:
        self._entities, self._source_id = entities, source_id

    def read(self, line: Line) -> Reading:
        if "relationType" in line.body:
            relation = checked(_Relation, line.body)
            fact = self._end("subject", relation.subject) | self._end("object", relation.to)
            words = f"{relation.subject} {term(relation.predicate).replace('_', ' ')} {relation.to}."
            body = {"source_id": self._source_id, "facts": [fact | {"predicate": relation.predicate}]}
            yield from lines_of(line.place, words, body)
            return
        entity = checked(_Entity, line.body)
        shared = {"source_id": self._source_id, "metadata": {"external_id": entity.name}}
        if term(entity.kind):
            fact = self._end("subject", entity.name) | {"predicate": "is_a", "object": entity.kind}
            yield from lines_of(line.place, f"{entity.name} ({entity.kind})", shared | {"facts": [fact]})
        for observation in entity.observations:
            yield from lines_of(line.place, observation, shared, lead=f"{entity.name}: ")

    def _end(self, role: str, name: str) -> dict[str, Any]:
        """The server tells `Apple` from `apple`, and a key keeps them apart here."""
        kinds = dict(
            self._entities.execute("SELECT name, kind FROM entity WHERE folded = ?", [name_key(name)])
        )
        key = name if len(kinds) > 1 else None
        kind = kinds.get(name, "") if key else next(iter(kinds.values()), "")
        return stated(**{role: name, f"{role}_type": term(kind), f"{role}_key": key})
