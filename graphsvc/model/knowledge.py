"""Knowledge entries, and the rules of their confidence.

An entry is never edited. Each time that it is told or observed is one dated sighting, and the entry as of
any day is worked out from the sightings up to that day.
"""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, JsonValue

from graphsvc.model.episodes import Reply
from graphsvc.model.errors import OverLimit, Refusal
from graphsvc.model.fields import Body, Name, SmallObject, Term, Time
from graphsvc.model.limits import NAME_CHARACTERS
from graphsvc.model.names import name_key, term_key
from graphsvc.model.queries import Answered, Moment, Page, Paging
from graphsvc.model.reviews import Decision

STEP = Decimal("0.1")
DECAY_PERIOD = timedelta(days=90)
WEAK = Decimal("0.5")
SIGHTINGS_TO_LEARN = 2
_VALUE_CHARACTERS = 4_000
_KEY_CHARACTERS = 200
_BY_SOURCE = {"explicit": Decimal("0.8"), "observed": Decimal("0.6"), "inferred": Decimal("0.4")}
_BY_CATEGORY = dict.fromkeys(("preference", "skill", "goal", "context", "relationship"), Decimal("0.8"))
_OTHERWISE = Decimal("0.6")


class KnowledgeConflict(Refusal):
    code, status = "knowledge_conflict", 409


def spelled(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def _value(value: JsonValue) -> JsonValue:
    if value is None or not spelled(value).strip():
        raise ValueError("must not be blank")
    if len(spelled(value)) > _VALUE_CHARACTERS:
        raise OverLimit(f"A knowledge entry's value is limited to {_VALUE_CHARACTERS} characters.")
    return value.strip() if isinstance(value, str) else value


def _fraction(confidence: float) -> float:
    if not 0 <= confidence <= 1:
        raise ValueError("must be from 0 to 1; 80% is 0.8")
    return confidence


def _short(spelling: str) -> str:
    if len(spelling) > _KEY_CHARACTERS:
        raise OverLimit(f"A knowledge entry's category and key are limited to {_KEY_CHARACTERS} characters.")
    return spelling


class Claim(Body):
    """What a sighting says."""

    category: Annotated[Term, AfterValidator(_short)]
    key: Annotated[Term, AfterValidator(_short)]
    value: Annotated[JsonValue, AfterValidator(_value)]
    confidence: Annotated[float, AfterValidator(_fraction)] | None = Field(
        None, description="From 0 to 1. Default: by source, else by category."
    )
    source: Name | None = Field(None, description="explicit, observed, inferred, or a name of your own.")
    context: Name | None = Field(None, description="Where this value applies, if a key has several.")
    metadata: SmallObject | None = None

    @property
    def topic(self) -> str:
        # A term's key has no underscore, so `a.b` and `c` stay apart from `a` and `b.c`.
        return f"{term_key(self.category).replace('.', '_')}.{term_key(self.key)}"

    def says(self, value: JsonValue) -> bool:
        return name_key(spelled(self.value)) == name_key(spelled(value))

    def first_confidence(self) -> Decimal:
        if self.confidence is not None:
            return Decimal(str(self.confidence))
        return _BY_SOURCE.get((self.source or "").casefold()) or _BY_CATEGORY.get(self.category, _OTHERWISE)

    def in_words(self) -> str:
        where = f" ({self.context})" if self.context else ""
        return f'[{self.category}] {self.key} = "{spelled(self.value)}"{where}'


class Lesson(Claim):
    """What a caller posts."""

    valid_at: Time | None = Field(None, description="When it was said. Default: now.")


class Note(BaseModel):
    """What a sighting's episode keeps in its metadata."""

    entry: str
    claim: Claim
    kind: Literal["told", "observed", "context"] = "told"
    occasion: str | None = Field(None, description="A digest of the captured message and its conversation.")


class Sighting(NamedTuple):
    episode_id: str
    at: datetime
    until: datetime | None
    note: Note
    evidence: list[str]


class Entry(Reply):
    id: str
    category: str
    key: str
    value: JsonValue
    context: str | None
    confidence: float
    source: str | None
    metadata: dict[str, Any]
    reinforcement_count: int = Field(description="How often it was seen, the first time included.")
    learned: bool = Field(description="False for what passive capture has seen only once.")
    created_at: datetime
    updated_at: datetime
    episode_id: str
    summary: str


def decayed(confidence: Decimal, since: datetime, until: datetime) -> Decimal:
    return max(Decimal(0), confidence - STEP * max(0, (until - since) // DECAY_PERIOD))


def entry_from(sightings: Sequence[Sighting], as_of: datetime) -> Entry:
    """The entry that these sightings, oldest first, add up to."""
    first, *later = [each for each in sightings if each.note.kind != "context"] or sightings
    confidence, updated = first.note.claim.first_confidence(), first.at
    for sighting in later:
        confidence, updated = min(Decimal(1), decayed(confidence, updated, sighting.at) + STEP), sighting.at
    confidence = decayed(confidence, updated, as_of)
    claims = [each.note.claim for each in sightings]
    context = next((claim.context for claim in reversed(claims) if claim.context), None)
    claim = first.note.claim.model_copy(update={"context": context})
    return Entry(
        **claim.model_dump(include={"category", "key", "value", "context", "source"}),
        id=first.note.entry,
        confidence=float(confidence),
        metadata={name: item for each in claims for name, item in (each.metadata or {}).items()},
        reinforcement_count=1 + len(later),
        learned=first.note.kind == "told" or 1 + len(later) >= SIGHTINGS_TO_LEARN,
        created_at=first.at,
        updated_at=updated,
        episode_id=sightings[-1].episode_id,
        summary=f"{claim.in_words()} (confidence: {confidence:.0%})",
    )


class Learned(Entry):
    status: Literal["learned", "reinforced", "observed"]
    message: str | None = Field(description="A line to show the person.")


def announced(entry: Entry, *, was_learned: bool) -> Learned:
    if not entry.learned:
        return Learned(**dict(entry), status="observed", message=None)
    if not was_learned:
        return Learned(**dict(entry), status="learned", message=f"Learned: {entry.summary}")
    message = f"Reinforced: {entry.summary.removesuffix(')')}, seen {entry.reinforcement_count}x)"
    return Learned(**dict(entry), status="reinforced", message=message)


class Doubtful(Entry):
    reasons: list[Literal["weak", "stale"]]
    action: str


def doubtful(entry: Entry, as_of: datetime) -> Doubtful | None:
    weak, idle = Decimal(str(entry.confidence)) <= WEAK, as_of - entry.updated_at
    if idle >= DECAY_PERIOD:
        action = f"Not seen for {idle.days} days: confirm that it still holds, or forget it."
        return Doubtful(**dict(entry), reasons=["weak", "stale"] if weak else ["stale"], action=action)
    action = "Low confidence: confirm it, or forget it."
    return Doubtful(**dict(entry), reasons=["weak"], action=action) if weak else None


_Filter = Annotated[str, Field(max_length=NAME_CHARACTERS)]


class KnowledgeQuery(Paging, Moment):
    # Existing clients send `?category=&search=` for no filter.
    category: _Filter = ""
    search: _Filter = Field("", description="Words that the key, value or context must hold.")
    sort: Annotated[
        str, Field(pattern=r"^-?(updated_at|created_at|confidence|reinforcement_count|category|key)$")
    ] = "-updated_at"
    observed: bool = Field(False, description="Also list what was seen only once, and is not yet learned.")

    def selects(self, entry: Entry) -> bool:
        text = name_key(f"{entry.category} {entry.key} {spelled(entry.value)} {entry.context or ''}")
        return (
            (entry.learned or self.observed)
            and term_key(self.category or entry.category) == term_key(entry.category)
            and all(word in text for word in name_key(self.search).split())
        )


class Entries(Page):
    entries: list[Entry]
    total: int


class DoubtfulEntries(Answered):
    entries: list[Doubtful]


class Exported(Entry):
    invalid_at: datetime | None = Field(description="When another value replaced it.")
    seen_at: list[datetime]


class KnowledgeExport(Answered):
    entries: list[Exported]


class ContextDecision(Decision):
    old_context: Name | None = Field(None, description="With `both`: where the old value applies.")
    new_context: Name | None = Field(None, description="With `both`: where the new value applies.")


class Forgotten(Reply):
    forgotten: int
