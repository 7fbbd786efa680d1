"""Erasing an end user. Each step commits alone, so a call that is cut short is finished by the next."""

from contextlib import suppress

from graphsvc.access.end_users import end_user_of, namespace_of
from graphsvc.contract.errors import NotFound
from graphsvc.contract.users import ErasedUser
from graphsvc.core.caller import Caller, acting_in
from graphsvc.core.deletion import clear, clear_leftovers
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.retraction import erase
from graphsvc.model.groups import personal_group_id
from graphsvc.model.times import from_microseconds
from graphsvc.store import end_users as stored
from graphsvc.store.trail import SERVICE, record_event
from graphsvc.store.whole_groups.offline_groups import take_offline
from graphsvc.store.writing.versions import versions_by_id

_EPISODES_AT_ONCE = 200


def erase_user(caller: Caller, user: str) -> ErasedUser:
    """It reaches what they wrote whatever a group's rules say today."""
    principal, stand_in = end_user_of(caller.principal, user).id, namespace_of(caller.principal.id)
    counts = {"groups": 0, "episodes": 0, "reviews": 0}
    for group_id in stored.owned_groups(caller.database, principal):
        _delete(caller, group_id)
        counts["groups"] += 1
    for group_id in stored.groups_naming(caller.database, principal):
        with suppress(NotFound):  # It is being deleted.
            _erase_from(caller, group_id, principal, counts)
    at = caller.memory.clock.now()
    with caller.database.transaction() as transaction:
        stored.unname_in_trail(transaction, principal, stand_in)
        if any(counts.values()):
            # The id may be a name or an address, so the trail keeps a hash.
            subject = personal_group_id(principal)
            record_event(transaction, SERVICE, at, caller.principal.id, "user_erased", subject, **counts)
    return ErasedUser(recorded_at=from_microseconds(at), **counts)


def _delete(caller: Caller, group_id: str) -> None:
    clear_leftovers(caller.memory, group_id, even_if_running=True)
    with suppress(NotFound):  # That finished it, or another call does.
        with editing(*acting_in(caller.memory, group_id), "admin") as edit:
            offline = take_offline(edit.tx)
        clear(caller.memory, offline)


def _erase_from(caller: Caller, group_id: str, principal: str, counts: dict[str, int]) -> None:
    while True:
        with editing(*acting_in(caller.memory, group_id), "admin") as locked:
            tx = locked.tx
            ids = stored.written_by(tx, principal, group_id).episode_ids[:_EPISODES_AT_ONCE]
            counts["reviews"] += stored.erase_reviews(tx, principal)
            if not ids:
                stored.unname_in_group(tx, principal, namespace_of(caller.principal.id))
                return
            # So that the trail names the application.
            erase(Edit(caller, tx), list(versions_by_id(tx, tx.view, ids).values()))
        counts["episodes"] += len(ids)
