"""The service's replies. Do not edit: `make types` writes this from the contract."""

from datetime import datetime
from typing import Any, Literal

from .conversion import Record, each, instant, optional

LIST_ITEMS = 1000


class Alias(Record):
    name: str
    alias: str
    recorded_at: datetime = instant


class Captured(Record):
    """What became of one message."""

    status: Literal["stored", "draft", "duplicate", "conflict", "skipped", "kept"]
    reason: str
    pattern: str | None
    type: str | None
    episode_id: str | None
    review_id: str | None
    message: str | None


class Fact(Record):
    id: str
    group_id: str
    subject: str
    predicate: str
    object: str
    subject_type: str | None
    object_type: str | None
    subject_key: str | None
    object_key: str | None
    fact: str
    weight: float
    valid_at: datetime = instant
    invalid_at: datetime | None = instant
    created_at: datetime = instant
    episode_id: str
    source_id: str | None


class Community(Record):
    group_id: str
    title: str
    size: int
    fact_count: int
    entities: list[str] = each()
    facts: list[Fact] = each(Fact)


class Communities(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    total: int
    communities: list[Community] = each(Community)
    written: dict[str, Any] | None


class Hop(Record):
    """How a deep search came from one episode to another."""

    through: str
    episode_id: str


class Former(Record):
    """What held before an item."""

    text: str
    until: datetime = instant
    episode_id: str


class Amendment(Record):
    """What supersedes a part of an item's record."""

    episode_id: str
    title: str | None
    since: datetime = instant


class ContextItem(Record):
    kind: Literal["passage", "fact", "knowledge"]
    id: str
    episode_id: str
    group_id: str
    title: str | None
    section: str | None
    source_id: str | None
    author: str | None
    attested: bool
    valid_at: datetime = instant
    text: str
    start: int | None
    end: int | None
    relevance: float
    via: Hop | None = optional(Hop)
    namesakes: list[str] = each()
    held_at: datetime | None = instant
    noted_later: bool
    outdated_at: datetime | None = instant
    former: Former | None = optional(Former)
    superseded_in_part: list[Amendment] = each(Amendment)
    dispute: str | None


class Context(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    text: str
    items: list[ContextItem] = each(ContextItem)


class CypherResult(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    columns: list[str] = each()
    types: list[str] = each()
    rows: list[list[Any]] = each(each())
    truncated: bool


class QueryParameter(Record):
    name: str
    description: str
    required: bool
    default: Any


class LibraryQuery(Record):
    name: str
    description: str
    parameters: list[QueryParameter] = each(QueryParameter)
    query: str


class Restored(Record):
    group_id: str
    known_at: datetime = instant
    counts: dict[str, int]
    ids_kept: bool
    warnings: list[str] = each()


class EpisodeChange(Record):
    id: str
    group_id: str
    change: Literal["stored", "changed", "corrected", "retracted", "erased"]


class ReviewChange(Record):
    id: str
    group_id: str
    kind: Literal["draft", "conflict", "finding"]
    author: str
    status: Literal["pending", "settled", "outdated"]
    decision: Literal["approve", "reject", "keep", "replace", "both"] | None
    decided_by: str | None


class FeedChange(Record):
    """The event `change`: all that was committed at one record time."""

    recorded_at: datetime = instant
    episodes: list[EpisodeChange] = each(EpisodeChange)
    reviews: list[ReviewChange] = each(ReviewChange)
    incomplete: list[str] = each()


class FeedScope(Record):
    """The event `scope`. It comes first, and again when a group comes, goes, or has its settings changed."""

    after: datetime = instant
    groups: list[str] = each()


class Group(Record):
    """A reply can be edited and sent back: the fields that the service sets are then ignored."""

    alias: str | None
    display_name: str | None
    instructions: str | Literal[""] | None
    access: dict[str, Any]
    auto_write: list[str] = each()
    single_valued: list[str] = each()
    predicates: list[str] | None = optional(each())
    dedup: dict[str, Any]
    capture: dict[str, Any]
    group_id: str
    kind: Literal["shared", "personal", "scratch"]
    owner: str | None
    recorded_at: datetime | None = instant
    actions: list[Literal["read", "write", "attest", "review", "admin"]] = each()


class ImportCounts(Record):
    """Counts of lines. A corrected line counts as stored."""

    stored: int
    drafts: int
    unchanged: int
    retracted: int
    reviews: list[str] = each()


class Job(Record):
    episode_id: str
    group_id: str
    status: Literal["pending", "failed"]
    attempts: int
    cause: str | None
    created_at: datetime = instant


class ChangedFacts(Record):
    episode_id: str
    dropped: list[str] = each()
    added: list[str] = each()
    left_alone: bool


class Key(Record):
    id: str
    principal: str
    attributes: dict[str, Any]
    admin: bool
    attest: bool
    delegate: bool
    created_at: datetime = instant


class IssuedKey(Key):
    key: str
    _secrets = ("key",)


class Entry(Record):
    id: str
    category: str
    key: str
    value: Any
    context: str | None
    confidence: float
    source: str | None
    metadata: dict[str, Any]
    reinforcement_count: int
    learned: bool
    created_at: datetime = instant
    updated_at: datetime = instant
    episode_id: str
    summary: str


class Doubtful(Entry):
    reasons: list[Literal["weak", "stale"]] = each()
    action: str


class Learned(Entry):
    status: Literal["learned", "reinforced", "observed"]
    message: str


class Violation(Record):
    invariant: Literal["isolation", "ends", "history", "wholeness", "counters"]
    group_id: str
    record: Literal["group", "episode", "fact", "entity"]
    id: str
    detail: str


class CheckedPage(Record):
    """What one request covered. The store is sound if no page has a violation."""

    groups: int
    episodes: int
    facts: int
    entities: int
    violations: list[Violation] = each(Violation)
    skipped: list[str] = each()
    next_cursor: str | None


class Event(Record):
    recorded_at: datetime = instant
    group_id: str | None
    actor: str
    event: str
    subject: str
    details: dict[str, Any]


class GroupStatus(Record):
    group_id: str
    kind: Literal["shared", "personal", "scratch"]
    actions: list[Literal["read", "write", "attest", "review", "admin"]] = each()
    episodes: int
    facts: int


class Upgrade(Record):
    """Episodes of an earlier release are being given their passages. Search works meanwhile."""

    done: int
    episodes: int


class Status(Record):
    version: str
    principal: str
    admin: bool
    attributes: dict[str, Any]
    extractor: str
    groups: list[GroupStatus] = each(GroupStatus)
    problems: list[str] = each()
    upgrade: Upgrade | None = optional(Upgrade)


class PromotedSource(Record):
    source_id: str
    status: Literal["stored", "unchanged", "draft"]
    episodes: int
    facts: int
    stored: int
    unchanged: int
    retracted: int
    review_id: str | None
    reason: str | None


class Remedy(Record):
    name: Literal["alias", "supersede", "retract", "deny"]
    effect: str


class Verdict(Record):
    """A model's opinion. It settles nothing."""

    decision: Literal["approve", "reject", "unsure"]
    reason: str


class Finding(Record):
    check: Literal["merge", "contradiction", "staleness"]
    kind: Literal["twins", "rivals", "dispute", "stale"]
    fingerprint: str
    score: float
    summary: str
    names: list[str] = each()
    predicate: str | None
    rows: list[Fact] = each(Fact)
    context: list[Fact] = each(Fact)
    remedies: list[Remedy] = each(Remedy)
    verdict: Verdict | None = optional(Verdict)
    review_id: str | None


class Findings(Record):
    total: int
    dismissed: int
    candidates: list[Finding] = each(Finding)


class Audit(Record):
    """A check that was not asked for is null."""

    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    merge: Findings | None = optional(Findings)
    contradiction: Findings | None = optional(Findings)
    staleness: Findings | None = optional(Findings)
    filed: int


class Promoted(Record):
    into: str
    dry_run: bool
    sources: list[PromotedSource] = each(PromotedSource)
    audit: Audit | None = optional(Audit)
    warnings: list[str] = each()


class Outdated(Record):
    """Other episodes have ended some of an episode's facts, though it stands itself."""

    at: datetime = instant
    by: str
    facts: list[str] = each()


class Episode(Record):
    id: str
    group_id: str
    name: str | None
    content: str
    type: str | None
    facet: str | None
    source_id: str | None
    source: Literal["text", "message", "json"]
    source_description: str | None
    tags: list[str] = each()
    metadata: dict[str, Any]
    author: str
    human_signal: Literal["requested", "confirmed"] | None
    attested_by: str | None
    promoted_by: str | None
    action: Literal["supersede", "precede", "update", "complement", "force-new", "review"] | None
    old_id: str | None
    reason: str | None
    links: list[dict[str, Any]] = each()
    valid_at: datetime = instant
    utc_offset_minutes: int | None
    invalid_at: datetime | None = instant
    created_at: datetime = instant
    state: Literal["standing", "retracted", "corrected"]
    outdated: Outdated | None = optional(Outdated)
    previous_episodes: list[str] = each()
    context_episodes: list[str] = each()
    extraction: dict[str, Any]


class Change(Record):
    at: datetime = instant
    change: Literal["began", "ended"]
    episode: Episode | None = optional(Episode)
    fact: Fact | None = optional(Fact)
    rule: Literal["open", "stated", "episode", "change", "single_valued", "closed"] | None
    why: str | None
    cause_id: str | None
    reason: str | None


class Supersede(Record):
    new_id: str
    old_id: str
    kind: Literal["change", "correction", "implied"]
    reason: str | None
    facts: list[str] = each()
    valid_at: datetime = instant
    created_at: datetime = instant
    expired_at: datetime | None = instant


class History(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    next_cursor: str | None
    episodes: list[Episode] = each(Episode)
    supersedes: list[Supersede] = each(Supersede)


class Source(Record):
    """Counts its standing episodes, whether or not they have ended."""

    source_id: str
    episodes: int
    facts: int
    first_valid_at: datetime = instant
    last_valid_at: datetime = instant
    updated_at: datetime = instant
    tags: list[str] = each()
    authors: list[str] = each()


class Neighbour(Record):
    id: str
    name: str
    key: str | None
    type: str | None
    distance: int


class Neighbourhood(Record):
    id: str
    group_id: str
    name: str
    key: str | None
    type: str | None
    description: str
    neighbours: list[Neighbour] = each(Neighbour)
    facts: list[Fact] = each(Fact)
    truncated: bool


class FullEpisode(Episode):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    facts: list[Fact] = each(Fact)


class Path(Record):
    group_id: str
    entities: list[str] = each()
    facts: list[Fact] = each(Fact)


class Obstacle(Record):
    code: str
    detail: str


class Addition(Record):
    """An episode that would be stored, with the dates that it and its facts would have."""

    content: str
    name: str | None
    valid_at: datetime = instant
    invalid_at: datetime | None = instant
    facts: list[dict[str, Any]] = each()


class EndedFact(Record):
    fact: Fact = optional(Fact)
    at: datetime = instant
    why: str


class Ending(Record):
    episode: Episode = optional(Episode)
    effect: Literal["ended", "facts_ended", "corrected", "retracted"]
    at: datetime | None = instant
    facts: list[EndedFact] = each(EndedFact)


class Preview(Record):
    """All that one decision would do now."""

    known_at: datetime = instant
    decision: Literal["approve", "reject", "keep", "replace", "both"]
    action: Literal["supersede", "precede", "update", "complement", "force-new", "review"] | None
    actions: dict[str, list[Literal["supersede", "precede", "update", "complement", "force-new", "review"]]]
    refusal: Obstacle | None = optional(Obstacle)
    adds: list[Addition] = each(Addition)
    unchanged: int
    ends: list[Ending] = each(Ending)
    warnings: list[str] = each()


class Candidate(Episode):
    """A live episode that stands in a write's way."""

    similarity: float
    relation: Literal["duplicate", "contradicts", "related"]


class Review(Record):
    id: str
    group_id: str
    kind: Literal["draft", "conflict", "finding"]
    status: Literal["pending", "settled", "outdated"]
    author: str
    created_at: datetime = instant
    reason: str
    summary: str | None
    source_id: str | None
    writes: list[dict[str, Any]] = each()
    writes_total: int
    candidates: list[Candidate] = each(Candidate)
    displaces: list[Episode] = each(Episode)
    displaces_total: int
    finding: Finding | None = optional(Finding)
    choices: list[Literal["approve", "reject", "keep", "replace", "both"]] = each()
    your_choices: list[Literal["approve", "reject", "keep", "replace", "both"]] = each()
    next_step: str | None
    decision: Literal["approve", "reject", "keep", "replace", "both"] | None
    decided_by: str | None
    decided_at: datetime | None = instant
    episode_ids: list[str] = each()


class FullReview(Review):
    preview: Preview | None = optional(Preview)


class Settled(Record):
    review: Review = optional(Review)
    episode: Episode | None = optional(Episode)
    facts: list[Fact] = each(Fact)


class DecisionResult(Record):
    id: str
    status: Literal["settled", "refused"]
    review: Review | None = optional(Review)
    code: str | None
    detail: str | None


class SettledMany(Record):
    results: list[DecisionResult] = each(DecisionResult)
    settled: int
    refused: int


class Passage(Record):
    """The part of an episode that matches best: `content[start:end]`, counted in Unicode code points."""

    text: str
    start: int
    end: int
    title: str | None


class FoundEpisode(Episode):
    passage: Passage = optional(Passage)
    via: Hop | None = optional(Hop)
    score: float | None


class FoundFact(Fact):
    """Facts with the same three parts, folded into the newest, with their weights summed."""

    episodes: list[str] = each()


class Found(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    episodes: list[FoundEpisode] = each(FoundEpisode)
    facts: list[FoundFact] = each(FoundFact)


class GroupVocabulary(Record):
    names: list[str] = each()
    aliases: dict[str, str]
    predicates: list[str] | None = optional(each())
    single_valued: list[str] = each()


class Spelling(Record):
    name: str
    group_id: str
    similarity: float
    aliases: list[str] = each()


class Resolved(Record):
    as_of: datetime = instant
    known_at: datetime = instant
    warnings: list[str] = each()
    entities: list[Spelling] = each(Spelling)
    predicates: list[Spelling] = each(Spelling)


class ErasedUser(Record):
    recorded_at: datetime = instant
    groups: int
    episodes: int
    reviews: int


class RestoredUser(Record):
    id: str
    groups: list[Restored] = each(Restored)
    warnings: list[str] = each()


class User(Record):
    id: str
    principal: str


class ClaimResult(Record):
    status: Literal["stored", "superseded", "drafted", "skipped", "needs_decision"]
    reason: str | None
    code: str | None
    episode: Episode | None = optional(Episode)
    review: Review | None = optional(Review)
    candidates: list[Candidate] = each(Candidate)
    retry_with: list[str] = each()


class Claimed(Record):
    results: list[ClaimResult] = each(ClaimResult)
    counts: dict[str, int]
    summary: str
    warnings: list[str] = each()


class Remembered(Record):
    """What became of a note. After `conflict` or `draft` nothing is readable until `review` is settled."""

    status: Literal["stored", "superseded", "duplicate", "conflict", "draft"]
    episode: Episode | None = optional(Episode)
    facts: list[Fact] = each(Fact)
    review: Review | None = optional(Review)
    last_n_episodes: int
    warnings: list[str] = each()
    superseded: Episode | None = optional(Episode)


class Withdrawn(Record):
    recorded_at: datetime = instant
    erased: list[str] = each()
    remaining: list[str] = each()
    warnings: list[str] = each()


class Written(Record):
    """What every answer to a write has. A draft has a `review` in place of an `episode`."""

    status: Literal["stored", "duplicate", "draft"]
    episode: Episode | None = optional(Episode)
    facts: list[Fact] = each(Fact)
    review: Review | None = optional(Review)
    last_n_episodes: int
    warnings: list[str] = each()
