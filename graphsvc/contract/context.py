"""The few lines that an agent needs for a question, or nothing."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from graphsvc.contract.fields import Items, Name, Reply
from graphsvc.contract.queries import Answered, Question
from graphsvc.contract.search import Hop

CHARACTERS, MOST_CHARACTERS = 2_000, 100_000
RELEVANCE, UNASKED_RELEVANCE = 0.15, 0.4


class ContextQuery(Question):
    max_characters: int = Field(
        CHARACTERS, ge=0, le=MOST_CHARACTERS, description="The most that `text` may hold."
    )
    min_relevance: float | None = Field(
        None,
        ge=0,
        le=1,
        description=f"Default: {RELEVANCE}, or {UNASKED_RELEVANCE} if `unasked`; more beside a good answer.",
    )
    deep: bool = Field(True, description="False leaves out the second hop.")
    unasked: bool = Field(
        False,
        description="The query is a prompt to an agent. An empty one starts a session.",
    )
    working_in: Items[Name] = Field(
        default_factory=list, description="Tags, as `repo:NAME`. What other repositories noted is left out."
    )


class Former(Reply):
    """What held before an item."""

    text: str
    until: datetime
    episode_id: str


class Amendment(Reply):
    """What supersedes a part of an item's record."""

    episode_id: str
    title: str | None
    since: datetime


class Item(Reply):
    kind: Literal["passage", "fact", "knowledge"]
    id: str = Field(description="A fact's or a knowledge entry's own id, or else the episode's.")
    episode_id: str
    group_id: str
    title: str | None = None
    section: str | None = Field(None, description="The headings above a passage, but for its note's title.")
    source_id: str | None = None
    author: str | None = None
    attested: bool = Field(False, description="Whether a person asked for it or confirmed it.")
    valid_at: datetime
    text: str
    start: int | None = Field(None, description="A passage is its episode's `content[start:end]`.")
    end: int | None = None
    relevance: float = Field(description="From 0 to 1.")
    via: Hop | None = Field(None, description="If a hop reached it.")
    namesakes: list[str] = Field(
        default_factory=list,
        exclude_if=lambda found: not found,
        description="Whom it means, as `name [key]`, where other items mean another by that name.",
    )
    held_at: datetime | None = Field(None, description="The time that the question names, if it held then.")
    noted_later: bool = Field(False, description="Whether it began after the time that the question names.")
    outdated_at: datetime | None = Field(None, description="When it stopped being true, if it has.")
    former: Former | None = None
    superseded_in_part: list[Amendment] = Field(default_factory=list, exclude_if=lambda found: not found)
    dispute: str | None = Field(None, description="What contradicts it, and waits for review.")


class Context(Answered):
    text: str = Field(description="Ready for a prompt. Empty if nothing is relevant.")
    items: list[Item]
