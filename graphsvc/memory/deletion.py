"""Deleting a scratch group, and clearing up after a deletion or a restore that was cut short."""

from contextlib import suppress

from graphsvc.memory.caller import Caller
from graphsvc.memory.edit import editing
from graphsvc.memory.service import Memory
from graphsvc.model.episodes import Recorded
from graphsvc.model.errors import Invalid, Unavailable
from graphsvc.model.times import OPEN
from graphsvc.store import hiding
from graphsvc.store.trail import SERVICE, record_event

# A restore commits every few seconds, so one that is silent for this long has died.
_SILENCE = 120 * 10**6


def delete_group(caller: Caller, name: str) -> Recorded:
    group = caller.group(name, "admin")
    if group.kind != "scratch":
        raise Invalid(
            f"Only a scratch group can be deleted, and {name} is {group.kind}. Retract its sources."
        )
    with editing(caller, group, "admin") as edit:
        hidden = hiding.hide_group(edit.tx)
        record_event(edit.tx.transaction, SERVICE, edit.tx.at, caller.principal.id, "group_deleted", name)
    clear(caller.memory, hidden)
    return Recorded(recorded_at=edit.tx.time)


def clear(memory: Memory, hidden: hiding.Hidden) -> None:
    # Whoever took it over finishes the work.
    with suppress(hiding.Interrupted):
        hiding.clear_group(memory.database, hidden)


def clear_leftovers(memory: Memory, group_id: str, *, even_if_running: bool = False) -> None:
    """Finish the group's deletion, or undo its restore if that has died."""
    if not hiding.is_hidden(memory.database, group_id):
        return
    silent_since = OPEN if even_if_running else memory.clock.now() - _SILENCE
    if hidden := hiding.take_over(memory.database, group_id, silent_since):
        clear(memory, hidden)


def clear_all_leftovers(memory: Memory) -> None:
    # What is missed stays hidden, until the next start or the next use of its name.
    with suppress(Unavailable):
        for group_id in hiding.hidden_groups(memory.database):
            clear_leftovers(memory, group_id)
