"""Things that wait for a person."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from graphsvc.model.episodes import Episode, Reply
from graphsvc.model.fields import Name
from graphsvc.model.findings import Finding, RemedyName
from graphsvc.model.queries import Paging, Query
from graphsvc.model.times import Instant
from graphsvc.model.versions import new_id
from graphsvc.model.writes import Answer

ReviewKind = Literal["draft", "conflict", "finding"]
Status = Literal["pending", "settled", "outdated"]
Choice = Literal["approve", "reject", "keep", "replace", "both"]
Relation = Literal["duplicate", "contradicts", "related"]


@dataclass(frozen=True)
class StoredReview:
    kind: ReviewKind
    subject: str  # what approving it does: "episode", "source" and so on
    author: str
    submitted: Instant
    reason: str
    fingerprint: str  # the same thing sent twice is one review
    # Dropped on settling, so that erasing the resulting episode leaves no copy of its text.
    proposal: dict[str, Any]
    topic: str | None = None  # a newer review of one topic outdates the older
    evidence: list[str] = field(default_factory=list)  # ids of episodes whose text the proposal repeats
    id: str = field(default_factory=new_id)
    group_id: str = ""
    status: Status = "pending"
    decision: Choice | None = None
    decided_by: str | None = None
    decided: Instant | None = None
    episode_ids: list[str] = field(default_factory=list)


class Candidate(Episode):
    """A live episode that stands in a write's way."""

    similarity: float
    relation: Relation


class Review(Reply):
    id: str
    group_id: str
    kind: ReviewKind
    status: Status
    author: str
    created_at: datetime
    reason: str = Field(description="Why it waits.")
    summary: str | None = Field(description="The proposed text, or a line about what is proposed.")
    source_id: str | None
    writes: list[dict[str, Any]] = Field(description="The first 100 of the write bodies that wait.")
    candidates: list[Candidate] = Field(description="For a conflict, the other side.")
    displaces: list[Episode] = Field(
        description="The first 20 episodes that approving would end, correct or retract, as of its filing."
    )
    displaces_total: int
    finding: Finding | None = Field(None, description="For a pending finding, its rows and remedies.")
    choices: list[Choice]
    next_step: str | None
    decision: Choice | None
    decided_by: str | None
    decided_at: datetime | None
    episode_ids: list[str]


class ReviewQuery(Paging, Query):
    kind: ReviewKind | None = None
    status: Status = "pending"


class Decision(Answer):
    """With `approve`, the other fields answer the dedup gate on the author's behalf."""

    decision: Choice
    old_id: Name | None = Field(None, description="With `replace`: which candidate; the first by default.")
    remedy: RemedyName | None = Field(None, description="For a finding: one of its remedies.")
    keep: Name | None = Field(None, description="For a finding: the twin, object or row id that is right.")
