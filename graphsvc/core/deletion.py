"""Emptying a deleted group, and clearing up after a deletion or a restore that was cut short."""

from contextlib import suppress

from graphsvc.contract.errors import Interrupted, Unavailable
from graphsvc.core.service import Memory
from graphsvc.model.times import OPEN
from graphsvc.store.whole_groups import offline_groups

# A restore commits every few seconds, so one that is silent for this long has died.
_SILENCE = 120 * 10**6


def clear(memory: Memory, offline: offline_groups.OfflineGroup) -> None:
    memory.index.forget(offline.group_id, is_gone=True)
    # Whoever took it over finishes the work.
    with suppress(Interrupted):
        offline_groups.clear_group(memory.database, offline)


def clear_leftovers(memory: Memory, group_id: str, *, even_if_running: bool = False) -> None:
    """Finish the group's deletion, or undo its restore if that has died."""
    if not offline_groups.is_offline(memory.database, group_id):
        return
    silent_since = OPEN if even_if_running else memory.clock.now() - _SILENCE
    if offline := offline_groups.take_over(memory.database, group_id, silent_since):
        clear(memory, offline)


def clear_all_leftovers(memory: Memory) -> None:
    # What is missed stays offline, until the next start or the next use of its name.
    with suppress(Unavailable):
        for group_id in offline_groups.offline_ids(memory.database):
            clear_leftovers(memory, group_id)
