"""Opening a database, whichever release wrote it."""

from contextlib import suppress

from graphsvc.contract.errors import NotFound, StartupError
from graphsvc.core.caller import acting_in
from graphsvc.core.service import Memory
from graphsvc.core.writing.aliases import reconsider_entities
from graphsvc.core.writing.edit import editing
from graphsvc.store.migrations import migrate
from graphsvc.store.whole_groups import rekeying
from graphsvc.store.whole_groups.backups import unfinished_restore


def open_database(memory: Memory, *, restoring: bool = False) -> None:
    """Every step can run twice, so a start that was interrupted is simply repeated."""
    memory.database.connect()
    migrate(memory.database, memory.embedder.identity)
    if not restoring and unfinished_restore(memory.database):
        raise StartupError("This database holds only a part of a backup. Run `graphsvc restore` again.")
    if (names_by_group := rekeying.names_to_rekey(memory.database)) is None:
        return
    for group_id, names in names_by_group.items():
        with suppress(NotFound), editing(*acting_in(memory, group_id), "admin") as edit:
            for name in names:
                rekeying.rekey_entity(edit.tx, name)
            reconsider_entities(edit, names)
    rekeying.note_rekeyed(memory.database)
