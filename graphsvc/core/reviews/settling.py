"""Settling reviews."""

from contextlib import suppress

from graphsvc.access.groups import Group
from graphsvc.contract.errors import AlreadySettled, Forbidden, Invalid, NotFound, Refusal, Unavailable
from graphsvc.contract.reviews import Decision, DecisionOn, DecisionResult, Decisions, Settled, SettledMany
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.answers import in_its_own_terms
from graphsvc.core.reviews.drafts import GroundsGone, choices, may_decide, present
from graphsvc.core.reviews.preview import as_shown
from graphsvc.core.reviews.queue import find_review, unknown_review
from graphsvc.core.reviews.subjects import SUBJECTS, Apply
from graphsvc.core.writing.edit import editing
from graphsvc.core.writing.submission import check_text
from graphsvc.model.reviews import StoredReview
from graphsvc.store import reviews as stored
from graphsvc.store.reading.episodes import episodes_with_facts


def settle_review(caller: Caller, review_id: str, given: Decision) -> Settled:
    review, group = find_review(caller, review_id)
    decision = in_its_own_terms(review, given)
    _check_decision(caller, group, review, decision)
    subject, apply = SUBJECTS[review.subject], None
    if decision.decision not in ("reject", "keep"):
        apply = as_shown(caller, group, review, given, subject.accept(caller, group, review, given))
    elif subject.decline:
        apply = subject.decline(caller, group, review, given)
    try:
        return _settle(caller, group, review, decision, apply)
    except GroundsGone:
        with editing(caller, group, "read") as edit:
            stored.outdate_by_id(edit.tx, [review.id])
        raise


def settle_reviews(caller: Caller, given: Decisions) -> SettledMany:
    """In order, and each in a transaction of its own, so that a refusal costs the others nothing."""
    results: list[DecisionResult] = []
    try:
        for decision in given.decisions:
            results.append(_result(caller, decision))
    except Unavailable as away:
        # What is settled by now has to be reported.
        results += [_refused(decision, away) for decision in given.decisions[len(results) :]]
    settled = sum(result.status == "settled" for result in results)
    return SettledMany(results=results, settled=settled, refused=len(results) - settled)


def _result(caller: Caller, decision: DecisionOn) -> DecisionResult:
    try:
        review = settle_review(caller, decision.id, decision).review
    except Unavailable:
        raise
    except Refusal as refusal:
        result = _refused(decision, refusal)
        with suppress(NotFound):
            result = result.model_copy(
                update={"review": present(caller, find_review(caller, decision.id)[0])}
            )
        return result
    return DecisionResult(id=decision.id, status="settled", review=review)


def _refused(decision: DecisionOn, refusal: Refusal) -> DecisionResult:
    return DecisionResult(id=decision.id, status="refused", code=refusal.code, detail=refusal.detail)


def _settle(
    caller: Caller, group: Group, review: StoredReview, decision: Decision, apply: Apply | None
) -> Settled:
    with editing(caller, group, "read") as edit:
        current = stored.find_review(edit.tx, edit.tx.view, review.id)
        if current is None:
            raise unknown_review()
        _check_decision(caller, edit.group, current, decision)
        episode_ids = apply(edit) if apply else []
        settled = stored.settle_review(edit.tx, review, decision.decision, caller.principal.id, episode_ids)
        edit.log(f"review_{decision.decision}", review.id)
        results = episodes_with_facts(edit.tx, edit.tx.view, episode_ids if len(episode_ids) == 1 else [])
    episode, facts = next(iter(results.values()), (None, []))
    return Settled(review=present(caller, settled), episode=episode, facts=facts)


def _check_decision(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> None:
    if review.status != "pending":
        outcome = f"settled ({review.decision}) by {review.decided_by}"
        raise AlreadySettled(
            f"This review was already {outcome if review.decision else 'outdated by a later write'}.",
            decided_by=review.decided_by,
        )
    # Its author can always withdraw it.
    if decision.decision not in (*choices(review), "reject"):
        raise Invalid(f"A {review.kind} is settled with {' or '.join(choices(review))}.")
    if (decision.remedy or decision.keep) and (review.kind, decision.decision) != ("finding", "approve"):
        raise Invalid("`remedy` and `keep` are for approving a finding.")
    check_text(decision.reason, "reason")
    if not may_decide(caller, group, review, decision.decision):
        needed = "`attest` or `review`" if review.kind == "draft" else "`review`"
        own = " You can withdraw it with `reject`." if may_decide(caller, group, review, "reject") else ""
        raise Forbidden(
            f"Settling this needs {needed} in {group.public_id}. It will wait for a reviewer.{own}"
        )
