"""Storing an episode or a source that waited, as a decision says."""

from collections.abc import Callable
from typing import NamedTuple

from graphsvc.access.groups import Group
from graphsvc.contract.errors import AlreadySuperseded, Invalid, NotFound, Retracted
from graphsvc.contract.fields import validated
from graphsvc.contract.reviews import Candidate, Decision
from graphsvc.contract.writes import Action, Answer, Write
from graphsvc.core.caller import Caller
from graphsvc.core.gates.answers import workable_answers
from graphsvc.core.reviews.amendments import prepare_amendment
from graphsvc.core.reviews.answers import gate_answer
from graphsvc.core.reviews.drafts import require_author_access
from graphsvc.core.reviews.rivals import overtaken, standing_rivals, successors
from graphsvc.core.reviews.subjects import Apply, register_subject, rivals_of
from graphsvc.core.writing import amendments, sources
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.episode_offer import offer_episode
from graphsvc.core.writing.path import write_now
from graphsvc.core.writing.placement import named_version
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.proposal import Proposal
from graphsvc.core.writing.source_offer import LinesOffer, extract_ahead
from graphsvc.core.writing.submission import Attestation, Submission, check_write
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import Instant, to_microseconds
from graphsvc.store.reading.episodes import episodes_with_facts

_ANSWERING = {*Answer.model_fields, "old_source_id", "old_name"}


class Contest(NamedTuple):
    """What is in a waiting write's way now, and the answers that each of those would take."""

    candidates: list[Candidate]
    actions: dict[str, list[Action]]


def prepare_contest(caller: Caller, group: Group, review: StoredReview) -> Callable[[Edit], Contest]:
    """Unlike a list of reviews, this asks the dedup gate again."""
    if review.subject != "episode":
        return lambda edit: _registered_contest(edit, review)
    [body] = review.proposal["writes"]
    bare = validated(Write, {name: value for name, value in body.items() if name not in _ANSWERING})
    submission = _submission(caller, review, bare)
    is_gated = review.kind == "conflict" or body.get("action") in (None, "review")
    offer = offer_episode(caller, group, submission) if is_gated else None

    def contest(edit: Edit) -> Contest:
        plan = Plan(edit.tx)
        rivals = standing_rivals(edit.tx, edit.tx.view, review)
        rivals += offer.candidates(plan) if offer else _overtaking(edit, review, validated(Write, body))
        # The gate's verdict is the newer, and the filed order is kept.
        by_id = {rival.id: rival for rival in rivals}
        answers = {id: workable_answers(Proposal(plan, submission), id) for id in by_id}
        return Contest(
            list(by_id.values()), {id: [a for a in answers[id] if a != "force-new"] for id in by_id}
        )

    return contest


def _registered_contest(edit: Edit, review: StoredReview) -> Contest:
    rivals = rivals_of(edit.tx, edit.tx.view, review)
    return Contest(rivals, {rival.id: ["supersede", "complement"] for rival in rivals})


def _overtaking(edit: Edit, review: StoredReview, write: Write) -> list[Candidate]:
    """What has taken the place of the episode that a draft would supersede or correct."""
    tx = edit.tx
    named = named_version(tx, tx.view, write) if write.replaces else None
    heir = successors(tx, tx.view, review, [named.id])[named.id] if named else None
    if not named or not heir or heir == named.id:
        return []
    return [
        Candidate(**dict(episodes_with_facts(tx, tx.view, [heir])[heir][0]), similarity=0, relation="related")
    ]


def _submission(caller: Caller, review: StoredReview, write: Write, line: int = 0) -> Submission:
    return Submission(
        write, review.author, Attestation("confirmed", caller.principal.id), review.submitted, line
    )


def _prepare_episode(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    [body] = review.proposal["writes"]
    rivals = standing_rivals(caller.database, caller.view_of([group]), review)
    write = validated(Write, _answered(body, gate_answer(review, decision, rivals)))
    if decision.decision == "replace" and write.action == "supersede":
        write = _in_date_order(caller, group, write, review.submitted)
    check_write(group, write)
    offer = offer_episode(caller, group, _submission(caller, review, write))

    def apply(edit: Edit) -> list[str]:
        require_author_access(edit, review)
        if decision.decision == "both" and write.related_to:
            _require_current(edit, review, write.related_to)
        try:
            return write_now(edit, offer)
        except (AlreadySuperseded, Retracted) as stale:
            raise overtaken(edit.tx, edit.tx.view, stale.fields.get("current_id")) from None

    return apply


def _require_current(edit: Edit, review: StoredReview, other_id: str) -> None:
    """Or the write would come to hold beside an episode that nobody compared it with."""
    heir = successors(edit.tx, edit.tx.view, review, [other_id]).get(other_id, other_id)
    if heir != other_id:
        raise overtaken(edit.tx, edit.tx.view, heir)


def _in_date_order(caller: Caller, group: Group, write: Write, submitted: Instant) -> Write:
    """What is dated before its rival held first."""
    rival = named_version(caller.database, caller.view_of([group]), write)
    is_earlier = rival and (to_microseconds(write.valid_at) if write.valid_at else submitted) < rival.start
    return write.model_copy(update={"action": "precede"}) if is_earlier else write


def _answered(body: dict[str, object], given: Answer) -> dict[str, object]:
    """The waiting write, with the action that the decision gives it."""
    answer = given.model_dump(include=set(Answer.model_fields), exclude_none=True)
    if answer.get("action") == "review":
        raise Invalid("A decision cannot ask for another review.")
    if "action" in answer or body.get("action") == "review":
        body = {name: value for name, value in body.items() if name not in _ANSWERING}
    return body | answer


def _prepare_source(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    lines = [
        _submission(caller, review, validated(Write, body), number)
        for number, body in enumerate(review.proposal["writes"], start=1)
    ]
    for line in lines:
        check_write(group, line.write)
    source = sources.Source(review.proposal["source_id"], lines, review.author, lines[0].attestation)
    extracted = extract_ahead(caller, group, [source])

    def apply(edit: Edit) -> list[str]:
        require_author_access(edit, review)
        try:
            return write_now(edit, LinesOffer(caller, [source], extracted))
        except NotFound as missing:
            raise NotFound(f"{missing.detail} If that waits in another review, approve it first.") from None

    return apply


register_subject("episode", _prepare_episode)
register_subject("source", _prepare_source)
register_subject(amendments.SUBJECT, prepare_amendment)
