"""Typed views of the service's JSON."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

Time = str | date | datetime
Names = str | Iterable[str] | None
HumanSignal = Literal["requested", "confirmed"]


def listed(names: Names) -> list[str] | None:
    """One name is a list of one, never a list of its letters."""
    return None if names is None else [names] if isinstance(names, str) else list(names)


class Record:
    """Annotated fields are attributes, with times as datetimes. `json` is the reply as it came."""

    def __init__(self, json: dict[str, Any]) -> None:
        self.json = json
        record: type = type(self)
        for name, kind in _fields(record).items():
            setattr(self, name, _converted(json.get(name), kind))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.json == other.json

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self.json.items() if value not in (None, [], {}))
        return f"{type(self).__name__}({', '.join(fields)})"


@cache
def _fields(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def _converted(value: Any, kind: Any) -> Any:
    if get_origin(kind) is list:
        return [_converted(item, get_args(kind)[0]) for item in value or []]
    if value is None:
        return None
    if get_origin(kind) is UnionType:
        return _converted(value, next(option for option in get_args(kind) if option is not NoneType))
    if kind is datetime:
        return datetime.fromisoformat(value)
    return kind(value) if Record in getattr(kind, "__mro__", ()) else value


class Fact(Record):
    id: str
    group_id: str
    subject: str
    predicate: str
    object: str
    fact: str
    weight: float
    valid_at: datetime
    invalid_at: datetime | None
    created_at: datetime
    episode_id: str
    source_id: str | None


class Episode(Record):
    id: str
    group_id: str
    name: str | None
    content: str
    type: str | None
    facet: str | None
    source_id: str | None
    tags: list[str]
    metadata: dict[str, Any]
    author: str
    human_signal: str | None
    attested_by: str | None
    action: str | None
    old_id: str | None
    reason: str | None
    links: list[dict[str, Any]]
    valid_at: datetime
    invalid_at: datetime | None
    created_at: datetime
    state: Literal["standing", "retracted", "corrected"]
    previous_episodes: list[str]
    context_episodes: list[str]
    extraction: dict[str, Any]


class Candidate(Episode):
    """A live episode that stands in a write's way."""

    similarity: float
    relation: Literal["duplicate", "contradicts", "related"]
