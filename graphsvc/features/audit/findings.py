"""Findings as reviews: filing them, and the ordinary writes that accept one."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from graphsvc.access.groups import Group
from graphsvc.contract.audit import Finding, FindingKind
from graphsvc.contract.episodes import Fact
from graphsvc.contract.errors import Invalid
from graphsvc.contract.reviews import Decision
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import GroundsGone
from graphsvc.core.reviews.subjects import Apply, register_subject
from graphsvc.core.writing.aliases import declare_alias
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.episode_offer import offer_episode
from graphsvc.core.writing.path import write_now
from graphsvc.core.writing.retraction import retract
from graphsvc.core.writing.submission import Attestation, Submission, check_write
from graphsvc.features.audit import remedies
from graphsvc.features.audit.checks.contradictions import find_contradictions
from graphsvc.features.audit.checks.staleness import find_stale
from graphsvc.features.audit.checks.twins import Twins
from graphsvc.model.reviews import StoredReview
from graphsvc.model.versions import new_id
from graphsvc.store import reviews as stored
from graphsvc.store.reading.edges import edges_around, visible_facts
from graphsvc.store.writing.versions import versions_by_id

# These outlast the review's proposal, and so must repeat nothing from an episode.
_REASONS: dict[FindingKind, str] = {
    "twins": "An audit found two names that may be one entity.",
    "rivals": "An audit found several live objects for one subject and predicate.",
    "dispute": "An audit found a fact that is both asserted and denied.",
    "stale": "An audit found a fact far older than the rest of what is known about its subject.",
}


def may_file(caller: Caller, group: Group) -> bool:
    return caller.may("write", group) or caller.may("review", group)


def filing(caller: Caller, group: Group) -> AbstractContextManager[Edit]:
    return editing(caller, group, "write" if caller.may("write", group) else "review")


def file_findings(
    caller: Caller, group: Group, findings: Sequence[Finding], *, outdated: list[str]
) -> tuple[list[StoredReview], int]:
    """The pending reviews that hold these findings, and how many of them are new."""
    if not findings and not outdated:
        return [], 0
    with filing(caller, group) as edit:
        stored.outdate_by_id(edit.tx, outdated)
        earlier = stored.reviews_by_fingerprint(edit.tx, [finding.fingerprint for finding in findings])
        pending = [review for review in earlier if review.status == "pending"]
        known = {r.fingerprint for r in earlier if r.status == "pending" or r.decision == "reject"}
        unknown = [finding for finding in findings if finding.fingerprint not in known]
        # Under the lock, so that no text is copied from an episode that was erased during the audit.
        live = visible_facts(edit.tx, edit.tx.view, (row.id for f in unknown for row in _shown(f)))
        new = [
            _review(edit, finding, position)
            for position, finding in enumerate(unknown)
            if all(row.id in live for row in _shown(finding))
        ]
        return pending + (stored.save_reviews(edit.tx, new) if new else []), len(new)


def prepare_finding(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    finding = Finding.model_validate(review.proposal["finding"])
    remedy = _prepare_remedy(caller, group, finding, decision)

    def apply(edit: Edit) -> list[str]:
        if not _still_holds(edit, finding):
            raise GroundsGone(
                "This finding's evidence has changed, so it is outdated. Audit the group again."
            )
        return remedy(edit)

    return apply


def proposal_of(finding: Finding) -> dict[str, Any]:
    return {"summary": remedies.in_words(finding), "finding": finding.model_dump(mode="json")}


def _shown(finding: Finding) -> list[Fact]:
    return finding.rows + finding.context


def _review(edit: Edit, finding: Finding, position: int) -> StoredReview:
    return StoredReview(
        kind="finding",
        subject="finding",
        author=edit.caller.principal.id,
        submitted=edit.tx.at,
        reason=_REASONS[finding.kind],
        fingerprint=finding.fingerprint,
        proposal=proposal_of(finding),
        evidence=sorted({row.episode_id for row in _shown(finding)}),
        # The queue breaks ties by the start of an id, and so keeps the audit's ranking.
        id=f"{position:03x}{new_id()[3:]}",
    )


def _still_holds(edit: Edit, finding: Finding) -> bool:
    edges = edges_around(edit.tx, edit.tx.view, finding.names)
    if finding.kind == "twins":
        found = [Twins(edges).suspicion(finding.names[0], finding.names[1])]
    else:
        found = find_stale(edges) if finding.kind == "stale" else find_contradictions(edges)
    return any(suspicion.fingerprint == finding.fingerprint for suspicion in found)


def _prepare_remedy(caller: Caller, group: Group, finding: Finding, decision: Decision) -> Apply:
    offered = [remedy.name for remedy in finding.remedies]
    chosen = decision.remedy or offered[0]
    if chosen not in offered or decision.action or decision.old_id or decision.related_to:
        raise Invalid(
            f"This finding is approved with `remedy` ({' or '.join(offered)}), `keep` and `reason`."
        )
    if chosen == "alias":
        return _merging(*remedies.twins_in_order(finding, decision.keep))
    losing = remedies.losing_rows(finding.kind, finding.rows, decision.keep)
    if chosen == "retract":
        return _retracting(finding, losing)
    writes = [remedies.ending(row, finding, losing, denies=chosen == "deny") for row in losing]
    if decision.reason:
        writes = [write.model_copy(update={"reason": decision.reason}) for write in writes]
    return _storing(caller, group, writes)


def _merging(name: str, alias: str) -> Apply:
    def apply(edit: Edit) -> list[str]:
        declare_alias(edit, name, alias, None)
        return []

    return apply


def _retracting(finding: Finding, losing: list[Fact]) -> Apply:
    episode_ids = {row.episode_id for row in losing}
    if any(row.episode_id in episode_ids for row in finding.rows if row not in losing):
        raise Invalid("One episode states both sides, so retracting it would lose both. Use supersede.")

    def apply(edit: Edit) -> list[str]:
        retract(edit, list(versions_by_id(edit.tx, edit.tx.view, episode_ids).values()), None)
        return []

    return apply


def _storing(caller: Caller, group: Group, writes: list[Write]) -> Apply:
    for write in writes:
        check_write(group, write)
    reviewer = caller.principal.id
    submissions = [Submission(write, reviewer, Attestation("confirmed", reviewer)) for write in writes]
    offers = [offer_episode(caller, group, submission) for submission in submissions]
    return lambda edit: [id for offer in offers for id in write_now(edit, offer)]


register_subject("finding", prepare_finding)
