"""What a write answers, and the bodies of claims and retractions."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator
from typing_extensions import TypeAliasType

from graphsvc.contract.episodes import Episode, Fact, Recorded
from graphsvc.contract.fields import Body, Content, Items, Name, Reply
from graphsvc.contract.reviews import Candidate, Review
from graphsvc.contract.writes import Described, HumanSignal, WriteBody


class WriteReply(Reply):
    """What every answer to a write has. A draft has a `review` in place of an `episode`."""

    status: Literal["stored", "duplicate", "draft"]
    episode: Episode | None = None
    facts: list[Fact] = Field(default_factory=list)
    review: Review | None = None
    last_n_episodes: int = Field(0, description="The window that was used.")
    warnings: list[str] = Field(default_factory=list)

    @property
    def item_id(self) -> str:
        """The episode's id, or the review's."""
        [item] = [item for item in (self.episode, self.review) if item]
        return item.id

    @property
    def is_pending(self) -> bool:
        return self.episode is not None and self.episode.extraction.status == "pending"


class Stored(WriteReply):
    status: Literal["stored"] = "stored"
    episode: Episode
    review: None = None


class Duplicate(WriteReply):
    """Nothing was written: `episode` says the same already."""

    status: Literal["duplicate"] = "duplicate"
    episode: Episode
    review: None = None


class Drafted(WriteReply):
    """Nothing is readable until a person settles `review`."""

    status: Literal["draft"] = "draft"
    episode: None = None
    review: Review


Written = TypeAliasType("Written", Annotated[Stored | Duplicate | Drafted, Field(discriminator="status")])


class Note(Described):
    """What to remember: a write that gives no answer to the dedup gate."""

    content: Content


class Remembered(WriteReply):
    """What became of a note. After `conflict` or `draft` nothing is readable until `review` is settled."""

    status: Literal["stored", "superseded", "duplicate", "conflict", "draft"]  # type: ignore[assignment]
    superseded: Episode | None = Field(None, description="The episode that this ended, or ended a fact of.")


AnyWritten = TypeVar("AnyWritten", bound=WriteReply)
Outcome = Literal["stored", "superseded", "drafted", "skipped", "needs_decision"]


class Claims(Body):
    source_id: Name
    claims: Items[WriteBody] = Field(
        description="Each is judged alone, so a bad one does not cost the others."
    )


class ClaimResult(Reply):
    status: Outcome
    reason: str | None = None
    code: str | None = Field(None, description="The error code, where the claim was refused.")
    episode: Episode | None = None
    review: Review | None = None
    candidates: list[Candidate] = Field(default_factory=list)
    retry_with: list[str] = Field(default_factory=list)


class Claimed(Reply):
    results: list[ClaimResult]
    counts: dict[Outcome, int]
    summary: str
    warnings: list[str]


class Signalled(Body):
    human_signal: HumanSignal | None = Field(None, description="Needed to end what a person attested.")


Versions = Literal["one", "corrections", "all"]


class Retraction(Signalled):
    erase: bool = Field(False, description="Remove it from every answer, at every `known_at`.")
    versions: Versions = Field(
        "one", description="Erase this one, also its `corrections` before and after, or `all` its history."
    )

    @model_validator(mode="after")
    def _versions_are_erased(self) -> Self:
        if self.versions != "one" and not self.erase:
            raise ValueError("versions needs erase")
        return self


class Withdrawn(Recorded):
    erased: list[str] = Field(default_factory=list, description="The ids of the episodes that are gone.")
    remaining: list[str] = Field(
        default_factory=list, description="After an erasure, the versions that its history still holds."
    )
    warnings: list[str] = Field(default_factory=list)


class SourceRetraction(Signalled):
    source_id: Name


class RetractedSource(Recorded):
    retracted: int
