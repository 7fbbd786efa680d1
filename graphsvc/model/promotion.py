"""Sources as they are listed, and what a promotion takes and gives."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from graphsvc.model.episodes import Reply
from graphsvc.model.fields import Body, Items, Name
from graphsvc.model.queries import Limit, Moment, Page
from graphsvc.model.writes import HumanSignal


class SourceQuery(Moment):
    tag: Items[Name] = Field(default_factory=list, description="Sources with an episode that has them all.")
    prefix: Name | None = Field(None, description="Sources whose id starts with this.")
    limit: Limit = 100
    cursor: Annotated[str, Field(max_length=4096)] | None = None


class ListedSource(Reply):
    """Counts its standing episodes, whether or not they have ended."""

    source_id: str
    episodes: int
    facts: int
    first_valid_at: datetime
    last_valid_at: datetime
    updated_at: datetime = Field(description="When the newest of them was recorded.")
    tags: list[str]
    authors: list[str]


class Sources(Page):
    sources: list[ListedSource]


class Promotion(Body):
    into: Name = Field(description="The group that receives the copies. It must exist.")
    sources: Items[Name] = Field(min_length=1, description="The source ids to copy, each whole.")
    audit: bool = Field(True, description="Audit the destination afterwards.")
    human_signal: HumanSignal | None = None


class PromotedSource(Reply):
    source_id: str
    status: Literal["stored", "unchanged", "draft"]
    episodes: int = Field(description="How many the source holds.")
    facts: int
    stored: int = Field(description="Episodes that were added or corrected, or that wait to be.")
    unchanged: int
    retracted: int
    review_id: str | None = Field(None, description="The review in which the whole source waits.")
    reason: str | None = Field(None, description="Why it waits.")
