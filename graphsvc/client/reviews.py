"""What waits for a person."""

from datetime import datetime
from typing import Any, Literal

from graphsvc.client.audit import Finding
from graphsvc.client.feature import Feature
from graphsvc.client.reading import scoped
from graphsvc.client.records import Candidate, Episode, Fact, Names, Record
from graphsvc.client.transport import given, route

Decision = Literal["approve", "reject", "keep", "replace", "both"]


class Review(Record):
    id: str
    group_id: str
    kind: str
    status: Literal["pending", "settled", "outdated"]
    author: str
    created_at: datetime
    reason: str
    summary: str | None
    source_id: str | None
    writes: list[dict[str, Any]]
    candidates: list[Candidate]
    displaces: list[Episode]
    displaces_total: int
    finding: Finding | None
    choices: list[Decision]
    decision: Decision | None
    decided_by: str | None
    decided_at: datetime | None
    episode_ids: list[str]


class Settled(Record):
    """`episode` is what was stored, where that is one episode."""

    review: Review
    episode: Episode | None
    facts: list[Fact]


class Reviews(Feature):
    def reviews(
        self,
        *,
        group: Names = None,
        kind: str | None = None,
        status: str | None = None,
        limit: int | None = None,
    ) -> list[Review]:
        """The reviews that this key may see: by default, those that are pending."""
        query = given(kind=kind, status=status) | scoped({"group": group})
        return list(map(Review, self._http.pages(route("reviews"), "reviews", limit, **query)))

    def review(self, id: str) -> Review:
        return Review(self._http.get(route("reviews", id)))

    def settle(
        self,
        id: str,
        decision: Decision,
        *,
        action: str | None = None,
        old_id: str | None = None,
        related_to: str | None = None,
        reason: str | None = None,
        remedy: str | None = None,
        keep: str | None = None,
    ) -> Settled:
        """Decide a review. If approving raises `DedupError`, approve again with an `action`.

        For a finding, `remedy` names one of its remedies, and `keep` the twin, object or row that is right.
        """
        body = given(decision=decision, action=action, old_id=old_id, related_to=related_to, reason=reason)
        body |= given(remedy=remedy, keep=keep)
        return Settled(self._http.request("POST", route("reviews", id), body=body))
