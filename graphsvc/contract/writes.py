"""What an author sends to make an episode."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from graphsvc.contract.errors import InvalidInterval
from graphsvc.contract.fields import (
    Body,
    Content,
    Items,
    Name,
    Reason,
    ShapedLike,
    SmallObject,
    Term,
    Time,
    WrittenTime,
)
from graphsvc.model import limits
from graphsvc.model.entities import Entity
from graphsvc.model.names import digest
from graphsvc.model.times import format_time, in_utc

HumanSignal = Literal["requested", "confirmed"]
Medium = Literal["text", "message", "json"]
Wait = Annotated[bool, Field(description="With the `llm` extractor, wait up to five minutes for the facts.")]
Action = Literal["supersede", "precede", "update", "complement", "force-new", "review"]

# The name of the link that `supersedes_in_part` makes.
IN_PART = "supersedes_in_part"


class Statement(Body):
    """A fact before it is stored, given by the author or found by an extractor."""

    subject: Name
    predicate: Term
    object: Name
    valid_at: Time | None = None
    invalid_at: Time | None = None
    weight: float = Field(1, ge=-1e9, le=1e9, description="A negative weight is a denial.")
    fact: Content | None = Field(None, description="The fact in words; made from its parts if omitted.")
    subject_type: Term | None = None
    object_type: Term | None = None
    subject_key: Name | None = Field(None, description="Tells namesakes apart, as an employee id does.")
    object_key: Name | None = None

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.valid_at and self.invalid_at and self.invalid_at < self.valid_at:
            raise InvalidInterval(
                f"A fact ends ({format_time(self.invalid_at)}) before it starts "
                f"({format_time(self.valid_at)}); check its invalid_at and valid_at."
            )
        return self

    @property
    def ends(self) -> tuple[Entity, Entity]:
        """As they were written."""
        return Entity(self.subject, self.subject_key), Entity(self.object, self.object_key)

    def in_words(self) -> str:
        negation = "not " if self.weight < 0 else ""
        return self.fact or f"{self.subject} {negation}{self.predicate.replace('_', ' ')} {self.object}"

    def start(self, episode_date: datetime) -> datetime:
        return self.valid_at or min(episode_date, self.invalid_at or episode_date)


class Link(Body):
    to: Name
    name: Term


class Answer(Body):
    """How a write relates to what the group already holds."""

    action: Action | None = None
    old_id: Name | None = Field(
        None, description="The episode that the action names; for `supersede`, it may be one fact."
    )
    related_to: Name | None = None
    reason: Reason | None = None


class Described(Body):
    """What an episode says, and its labels."""

    content: Content | None = None
    name: Name | None = None
    type: Term | None = None
    human_signal: HumanSignal | None = None
    facet: Name | None = None
    source_id: Name | None = None
    source: Medium = Field("text", description="What kind of text `content` is.")
    source_description: Reason | None = None
    valid_at: WrittenTime | None = None
    tags: Items[Name] = Field(default_factory=list)
    metadata: SmallObject = Field(default_factory=dict)
    facts: Annotated[list[Statement], Field(max_length=limits.FACTS_PER_EPISODE, fail_fast=True)] | None = (
        None
    )
    previous_episodes: Items[Name] = Field(default_factory=list)
    last_n_episodes: Annotated[int, Field(ge=0)] | None = None
    links: Items[Link] = Field(default_factory=list)


class Write(Described, Answer):
    """One episode to store: `content`, `facts`, or both."""

    old_source_id: Name | None = Field(None, description="Stands in for `old_id`: that source's episode.")
    old_name: Name | None = Field(None, description="Picks one episode of `old_source_id` by its name.")
    supersedes_in_part: Items[Name] = Field(
        default_factory=list,
        description="Ids of sources. Each goes on holding, is linked, and gets a review.",
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.content is None and not self.facts:
            raise ValueError("an episode needs content, or facts, or both")
        targets = sum(target is not None for target in (self.old_id, self.old_source_id))
        if self.replaces and targets != 1:
            raise ValueError(f"action {self.action} needs either old_id or old_source_id")
        if targets and not self.replaces:
            raise ValueError("old_id and old_source_id need action supersede, precede or update")
        if self.old_name and not self.old_source_id:
            raise ValueError("old_name needs old_source_id")
        if self.action == "complement" and not self.related_to:
            raise ValueError("action complement needs related_to, the id of the episode that it adds to")
        if self.action in ("supersede", "update", "force-new") and not self.reason:
            raise ValueError(f"action {self.action} needs a reason")
        return self

    @property
    def replaces(self) -> bool:
        """Whether it names an episode in whose chain it goes."""
        return self.action in ("supersede", "precede", "update")

    @property
    def revises(self) -> bool:
        """Whether it supersedes its own name in its own source."""
        is_named = self.action == "supersede" and self.old_name is not None
        return is_named and (self.old_source_id, self.old_name) == (self.source_id, self.name)

    @property
    def text(self) -> str:
        """The content, or else the given facts in words."""
        in_words = "\n".join(statement.in_words() for statement in self.facts or [])
        return self.content or in_words[: limits.CONTENT_CHARACTERS]

    def as_sent(self) -> dict[str, Any]:
        """JSON that makes this write again. A label given as its default stays: it stops inheriting."""
        given = self.model_dump(
            include={"tags", "metadata", "source"} & self.model_fields_set if self.replaces else set()
        )
        return given | self.model_dump(mode="json", exclude_defaults=True)

    def digest(self) -> str:
        """Equal for two writes whose fields are all equal. Defaults are left out, so new fields keep it."""
        # Stored digests are of the date in UTC.
        same = self.model_copy(update={"valid_at": in_utc(self.valid_at)}) if self.valid_at else self
        return digest(same.model_dump(mode="json", exclude_defaults=True))


WriteBody = Annotated[dict[str, Any], ShapedLike(Write)]
