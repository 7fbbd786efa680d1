"""Exporting an end user: each group of their own as any group is, and then what they wrote in others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel

from graphsvc.access.end_users import end_user_of
from graphsvc.contract.errors import Refusal
from graphsvc.contract.export import ErrorLine
from graphsvc.contract.users import ContributionLine, SubmissionLine, UserEndLine, UserLine
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import present
from graphsvc.features.backup import export_chunks
from graphsvc.store import end_users as stored
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reviews import find_review

_EPISODES_AT_ONCE = 200


def export_user(caller: Caller, user: str) -> Iterator[bytes]:
    """Refuses at once. A failure after that takes the place of the last line."""
    as_user = replace(caller, principal=end_user_of(caller.principal, user))
    return _chunks(as_user, UserLine(user=user, app=caller.principal.id))


def _chunks(user: Caller, first: UserLine) -> Iterator[bytes]:
    counts: Counter[str] = Counter()
    yield _encoded(first)
    try:
        readable = user.groups.readable(user.principal)
        own = {group.id: group.public_id for group in readable if group.owner == user.principal.id}
        for name in own.values():
            yield from export_chunks(user, name)
        for group_id in stored.groups_naming(user.database, user.principal.id):
            if group_id not in own:
                yield from _written_in(user, group_id, counts)
    except Refusal as refusal:
        yield _encoded(ErrorLine(code=refusal.code, detail=refusal.detail))
    else:
        yield _encoded(UserEndLine.model_validate({"groups": len(own), **counts}))


def _written_in(user: Caller, group_id: str, counts: Counter[str]) -> Iterator[bytes]:
    episode_ids, review_ids = stored.written_by(user.database, user.principal.id, group_id)
    group = user.groups.by_id.get(group_id)
    if group is None or not user.may("read", group):
        counts["withheld"] += len(episode_ids) + len(review_ids)
        return
    view = user.view_of([group])
    for start in range(0, len(episode_ids), _EPISODES_AT_ONCE):
        found = episodes_with_facts(user.database, view, episode_ids[start : start + _EPISODES_AT_ONCE])
        counts["contributions"] += len(found)
        yield b"".join(_encoded(ContributionLine(episode=e, facts=facts)) for e, facts in found.values())
    for review_id in review_ids:
        if review := find_review(user.database, view, review_id):
            counts["submissions"] += 1
            yield _encoded(SubmissionLine(review=present(user, review)))


def _encoded(line: BaseModel) -> bytes:
    return line.model_dump_json().encode() + b"\n"
