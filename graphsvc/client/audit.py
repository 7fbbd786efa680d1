"""Auditing a group, and finding its communities."""

from datetime import datetime
from typing import Any, Literal, Unpack

from graphsvc.client.feature import Feature
from graphsvc.client.reading import Scope, scoped
from graphsvc.client.records import Fact, HumanSignal, Names, Record, Time, listed
from graphsvc.client.transport import given, route


class Remedy(Record):
    name: Literal["alias", "supersede", "retract", "deny"]
    effect: str


class Verdict(Record):
    decision: Literal["approve", "reject", "unsure"]
    reason: str


class Finding(Record):
    check: Literal["merge", "contradiction", "staleness"]
    kind: Literal["twins", "rivals", "dispute", "stale"]
    fingerprint: str
    score: float
    summary: str
    names: list[str]
    predicate: str | None
    rows: list[Fact]
    context: list[Fact]
    remedies: list[Remedy]
    verdict: Verdict | None
    review_id: str | None


class Findings(Record):
    total: int
    dismissed: int
    candidates: list[Finding]


class Audit(Record):
    """A check that was not asked for is None."""

    merge: Findings | None
    contradiction: Findings | None
    staleness: Findings | None
    filed: int
    as_of: datetime
    known_at: datetime


class Community(Record):
    group_id: str
    title: str
    size: int
    fact_count: int
    entities: list[str]
    facts: list[Fact]


class Communities(Record):
    """`written` has an import's counts, where the overview was stored."""

    total: int
    communities: list[Community]
    written: dict[str, Any] | None
    as_of: datetime
    known_at: datetime


class Auditing(Feature):
    def audit(
        self,
        group: str | None = None,
        *,
        checks: Names = None,
        limit: int | None = None,
        as_of: Time | None = None,
        known_at: Time | None = None,
        dry_run: bool = False,
        verdicts: bool = True,
    ) -> Audit:
        """Twin names, contradictions and stale facts. Each candidate becomes a review, if you may write."""
        body = given(checks=listed(checks), limit=limit, as_of=as_of, known_at=known_at)
        body |= {"dry_run": dry_run, "verdicts": verdicts}
        path = route("groups", group or self.group, "audit")
        return Audit(self._http.request("POST", path, body=body, slow=True))

    def communities(
        self,
        *,
        limit: int | None = None,
        seed: int | None = None,
        resolution: float | None = None,
        into: str | None = None,
        human_signal: HumanSignal | None = None,
        dry_run: bool = False,
        **scope: Unpack[Scope],
    ) -> Communities:
        """Each group's themes. `into` also stores them in that group, in place of the last overview."""
        query = given(limit=limit, seed=seed, resolution=resolution) | scoped(scope)
        if into is None:
            return Communities(self._http.request("GET", route("communities"), query=query, slow=True))
        body = query | given(into=into, human_signal=human_signal, dry_run=dry_run)
        return Communities(self._http.request("POST", route("communities"), body=body, slow=True))
