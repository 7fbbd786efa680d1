"""The consolidation audit: check a group's visible facts, and file the likeliest findings as reviews."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from graphsvc.access.views import View
from graphsvc.contract.audit import CHECKS, Audit, AuditRequest, Check, Finding, Findings
from graphsvc.contract.fields import validated
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import at_one_record_time
from graphsvc.features.audit.checks.contradictions import PredicateUse, find_contradictions
from graphsvc.features.audit.checks.staleness import find_stale
from graphsvc.features.audit.checks.suspicions import Suspicion, ranked
from graphsvc.features.audit.edge_file import EdgeFile
from graphsvc.features.audit.findings import file_findings, may_file
from graphsvc.features.audit.likenesses import find_twins
from graphsvc.features.audit.passes import OnProgress, Steps, passing_over
from graphsvc.features.audit.remedies import describe
from graphsvc.features.audit.verdicts import add_verdicts
from graphsvc.model.edges import Edge
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import to_microseconds
from graphsvc.store.reading.edges import episode_dates, visible_facts
from graphsvc.store.reviews import dismissed_fingerprints, pending_findings


@dataclass
class _Outcome:
    """Of one check. It keeps only the findings that the report will show."""

    total: int = 0
    dismissed: int = 0
    likeliest: list[Suspicion] = field(default_factory=list)
    still_pending: set[str] = field(default_factory=set)  # fingerprints


def audit_group(caller: Caller, group_name: str, checks: Sequence[str] | None = None) -> Audit:
    """Today's audit, with no call to a model."""
    return run_audit(caller, group_name, validated(AuditRequest, {"checks": checks, "verdicts": False}))


def run_audit(
    caller: Caller, group_name: str, request: AuditRequest, tell: OnProgress | None = None
) -> Audit:
    view, pending, outcomes, findings = _pass(caller, group_name, request, tell)
    [group] = view.groups

    is_today = request.as_of is None and request.known_at is None
    reviews, filed, answered = pending if is_today else [], 0, echo(view)
    if is_today and may_file(caller, group) and not request.dry_run:
        current = {fingerprint for outcome in outcomes.values() for fingerprint in outcome.still_pending}
        checked = (review for review in pending if review.proposal["finding"]["check"] in outcomes)
        gone = [review.id for review in checked if review.fingerprint not in current]
        reviews, filed = file_findings(caller, group, findings, outdated=gone)
        if request.verdicts:
            reviews, warnings = add_verdicts(caller, group, reviews)
            answered["warnings"] += warnings

    held = {
        review.fingerprint: {"review_id": review.id, "verdict": review.proposal["finding"]["verdict"]}
        for review in reviews
    }
    findings = [Finding.model_validate(dict(found) | held.get(found.fingerprint, {})) for found in findings]
    sections = {
        check: Findings(
            total=outcome.total,
            dismissed=outcome.dismissed,
            candidates=[finding for finding in findings if finding.check == check],
        )
        for check, outcome in outcomes.items()
    }
    return Audit.model_validate({**answered, **sections, "filed": filed})


@at_one_record_time
def _pass(
    caller: Caller, group_name: str, request: AuditRequest, tell: OnProgress | None
) -> tuple[View, list[StoredReview], dict[Check, _Outcome], list[Finding]]:
    view = caller.view_of([caller.group(group_name)], request)
    # A review that was filed later may rest on facts that the pass does not see.
    known = to_microseconds(view.known_at)
    pending = [review for review in pending_findings(caller.database, view) if review.submitted <= known]
    waiting, dismissed = (
        {review.fingerprint for review in pending},
        dismissed_fingerprints(caller.database, view),
    )
    with passing_over(caller, view, tell) as (file, steps):
        outcomes = {
            check: _tally(_run_check(caller, view, check, file, steps), request.limit, waiting, dismissed)
            for check in dict.fromkeys(request.checks or CHECKS)
        }
    shown = [suspicion for outcome in outcomes.values() for suspicion in outcome.likeliest]
    return view, pending, outcomes, _described(caller, view, shown)


def _tally(found: Iterable[Suspicion], limit: int, pending: set[str], dismissed: set[str]) -> _Outcome:
    outcome = _Outcome()
    for suspicion in found:
        if suspicion.fingerprint in dismissed:
            outcome.dismissed += 1
            continue
        outcome.total += 1
        outcome.still_pending |= {suspicion.fingerprint} & pending
        outcome.likeliest.append(suspicion)
        if len(outcome.likeliest) > 2 * limit:
            outcome.likeliest = ranked(outcome.likeliest)[:limit]
    outcome.likeliest = ranked(outcome.likeliest)[:limit]
    return outcome


def _run_check(caller: Caller, view: View, check: Check, file: EdgeFile, steps: Steps) -> Iterator[Suspicion]:
    def batches(stage: str) -> Iterator[list[Edge]]:
        return steps.through(file.by_subject(), stage, file.size, len)

    match check:
        case "merge":
            yield from find_twins(file, caller.memory.embedder, steps)
        case "contradiction":
            use = PredicateUse(batches("Counting predicates"))
            for edges in batches("Finding contradictions"):
                yield from find_contradictions(edges, use)
        case "staleness":
            for edges in batches("Finding stale facts"):
                yield from _stale(caller, view, edges)


def _stale(caller: Caller, view: View, edges: list[Edge]) -> list[Suspicion]:
    """An episode's date can only clear a fact, so only the suspects' are read."""
    if not (suspects := find_stale(edges)):
        return []
    ids = (edge.episode_id for suspect in suspects for edge in suspect.evidence)
    subjects = {suspect.names[0] for suspect in suspects}
    about = [edge for edge in edges if edge.subject in subjects]
    return find_stale(about, episode_dates(caller.database, view, ids))


def _described(caller: Caller, view: View, suspicions: list[Suspicion]) -> list[Finding]:
    ids = (edge.id for suspicion in suspicions for edge in (*suspicion.rows, *suspicion.context))
    facts = visible_facts(caller.database, view, ids)
    # An erasure during the pass may have taken a row away.
    return [describe(s, facts) for s in suspicions if all(edge.id in facts for edge in s.rows)]
