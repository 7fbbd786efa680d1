"""Fixing the record time at which a long read sees a group, while writers go on."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphsvc.access.views import View
from graphsvc.contract.errors import NotFound
from graphsvc.contract.queries import Moment
from graphsvc.core.caller import Caller
from graphsvc.model.times import OPEN, Instant, from_microseconds
from graphsvc.store.whole_groups.snapshots import last_record_time, overwritten_since, still_exists


@contextmanager
def snapshot(caller: Caller, group_name: str, until: Instant = OPEN) -> Iterator[View]:
    """The view at the group's last record. Writers wait while the block runs, and not after it.

    What was recorded after `until` is left out, unless some of that keeps no history to go back through.
    """
    group = caller.group(group_name)
    if group.created is None:
        yield caller.view_of([group], Moment(known_at=from_microseconds(caller.memory.clock.now())))
        return
    with caller.database.transaction() as transaction:
        locked = last_record_time(transaction, group)
        if locked is None:
            raise _deleted()
        at, version = locked
        caller.groups = caller.memory.directory.at(version)
        group = caller.group(group_name)
        if (group.saved or 0) <= until < at and not overwritten_since(transaction, group, until):
            at = until
        yield caller.view_of([group], Moment(known_at=from_microseconds(at)))


def require_still_there(caller: Caller, view: View) -> None:
    """Call it after reading, and before using what was read."""
    if view.groups[0].created is not None and not still_exists(caller.database, view):
        raise _deleted()


def _deleted() -> NotFound:
    return NotFound("This group has just been deleted.")
