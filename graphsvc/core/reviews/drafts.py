"""Filing what must wait for a person, and showing it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from graphsvc.access.end_users import as_end_user, end_user_of
from graphsvc.access.groups import Group
from graphsvc.access.permissions import permissions
from graphsvc.access.principals import Principal
from graphsvc.contract.errors import AlreadySettled, Forbidden
from graphsvc.contract.reviews import Review
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller, principal_of
from graphsvc.core.reviews.subjects import rivals_of, writes_of
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.outcomes import Held
from graphsvc.model.groups import public_group_id
from graphsvc.model.names import digest
from graphsvc.model.reviews import Choice, StoredReview
from graphsvc.model.times import from_microseconds
from graphsvc.store.keys import list_keys
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reviews import outdate_reviews, reviews_by_fingerprint, save_reviews

_SHOWN_WRITES = 100
SHOWN_DISPLACED = 20


class GroundsGone(AlreadySettled):
    """Raised by an `Apply` whose grounds have gone. Its review leaves the queue."""


def file_held(
    edit: Edit,
    held: Held,
    writes: Sequence[Write],
    *,
    subject: str = "episode",
    fingerprint: str | None = None,
    topic: str | None = None,
    evidence: Sequence[str] = (),
    more: dict[str, Any] | None = None,
) -> StoredReview:
    """File what the caller wrote, with all that a reviewer needs to see. `more` adds to its proposal."""
    principal = edit.caller.principal
    shown = {
        "principal": asdict(principal),
        "writes": [write.as_sent() for write in writes],
        "summary": writes[0].text,
        "source_id": writes[0].source_id,
        "candidates": [c.model_dump(include={"id", "similarity", "relation"}) for c in held.candidates],
        "displaces": held.displaced[:SHOWN_DISPLACED],
        "displaces_total": len(held.displaced),
    }
    review = StoredReview(
        kind="conflict" if held.candidates else "draft",
        subject=subject,
        author=principal.id,
        submitted=edit.tx.at,
        reason=held.reason,
        fingerprint=fingerprint or digest(principal.id, writes[0].digest()),
        proposal=shown | (more or {}),
        topic=topic,
        evidence=list(evidence),
    )
    return _file(edit, review)


def require_author_access(edit: Edit, review: StoredReview) -> None:
    """The author must still be allowed to write: by a key of theirs, if they used a stored one."""
    author = Principal(**review.proposal["principal"])
    today = _by_todays_keys(edit, author.id) if author.key_id else [author]
    if not any("write" in permissions(principal, edit.group) for principal in today):
        raise Forbidden(f"{author.id} may no longer write to {edit.group.public_id}. Reject this instead.")


def _by_todays_keys(edit: Edit, principal_id: str) -> list[Principal]:
    if named := as_end_user(principal_id):
        apps = map(principal_of, list_keys(edit.tx, named.app))
        return [end_user_of(app, named.user) for app in apps if app.may_delegate]
    return list(map(principal_of, list_keys(edit.tx, principal_id)))


def choices(review: StoredReview) -> list[Choice]:
    if review.status != "pending":
        return []
    if review.subject == "amendment":
        return ["both", "replace"]  # The newer is stored already, so it cannot be dropped.
    return ["keep", "replace", "both"] if review.kind == "conflict" else ["approve", "reject"]


def may_decide(caller: Caller, group: Group, review: StoredReview, choice: Choice) -> bool:
    if caller.may("review", group):
        return True
    confirms = choice == "approve" and caller.may("attest", group)
    return _is_own(caller, review) and (confirms or choice == "reject")


def _is_own(caller: Caller, review: StoredReview) -> bool:
    return review.author == caller.principal.id and review.kind != "finding"


def _open_to(caller: Caller, group: Group, review: StoredReview) -> list[Choice]:
    offered = choices(review)
    if offered and "reject" not in offered and _is_own(caller, review):
        offered.append("reject")
    return [choice for choice in offered if may_decide(caller, group, review, choice)]


def present(caller: Caller, review: StoredReview) -> Review:
    proposal, offered = review.proposal, choices(review)
    who = "Its author (if they may attest) or a reviewer" if review.kind == "draft" else "A reviewer"
    next_step = f"{who} settles it: POST /v1/reviews/{review.id} with decision {' or '.join(offered)}."
    group = caller.group(public_group_id(review.group_id))
    view = caller.view_of([group])
    writes, writes_total = writes_of(review, _SHOWN_WRITES) if offered else ([], 0)
    # Only ids are kept, so an erased episode is gone from here too.
    displaces = proposal.get("displaces", [])
    named = episodes_with_facts(caller.database, view, displaces) if displaces else {}
    return Review(
        id=review.id,
        group_id=public_group_id(review.group_id),
        kind=review.kind,
        status=review.status,
        author=review.author,
        created_at=from_microseconds(review.submitted),
        reason=review.reason,
        summary=proposal.get("summary"),
        source_id=proposal.get("source_id"),
        writes=writes,
        writes_total=writes_total,
        candidates=rivals_of(caller.database, view, review) if offered else [],
        displaces=[named[id][0] for id in displaces if id in named],
        displaces_total=proposal.get("displaces_total", 0),
        finding=proposal.get("finding"),
        choices=offered,
        your_choices=_open_to(caller, group, review),
        next_step=next_step if offered else None,
        decision=review.decision,
        decided_by=review.decided_by,
        decided_at=None if review.decided is None else from_microseconds(review.decided),
        episode_ids=review.episode_ids,
    )


def _file(edit: Edit, review: StoredReview) -> StoredReview:
    """The same thing sent twice is one review."""
    same = reviews_by_fingerprint(edit.tx, [review.fingerprint])
    if waiting := next((earlier for earlier in same if earlier.status == "pending"), None):
        return waiting
    if edit.group.created is None:
        edit.save(edit.group)
    if review.topic:
        outdate_reviews(edit.tx, [review.topic])
    [saved] = save_reviews(edit.tx, [review])
    return saved
