"""Restoring a backup into an empty database. One that was cut short goes on when it is run again."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graphsvc.access.principals import OWNER, Principal
from graphsvc.contract.backup import Manifest
from graphsvc.contract.errors import NotEmpty
from graphsvc.contract.export import GroupLine
from graphsvc.core.caller import sign_in
from graphsvc.core.service import Memory
from graphsvc.features.backup.backup_file import BackupFile, OnProgress, verified_backup
from graphsvc.features.backup.restore import restore_group
from graphsvc.store.database import Row
from graphsvc.store.whole_groups import backups as stored

_RECORDS_AT_ONCE = 1_000


class Recovered(NamedTuple):
    manifest: Manifest
    warnings: list[str]


def restore_backup(memory: Memory, path: Path, tell: OnProgress) -> Recovered:
    database, warnings = memory.database, []
    with verified_backup(path, tell) as backup:
        if stored.unfinished_restore(database) != backup.manifest.id and stored.is_in_use(database):
            raise NotEmpty(
                "This database already has groups or keys, and a backup needs an empty one. "
                "Set GRAPHSVC_DATA_DIR to a new folder, or GRAPHSVC_NEO4J_URI to an empty server."
            )
        stored.note_restore(database, backup.manifest.id)
        restored = set(stored.online_group_ids(database))
        for done, group_id in enumerate(backup.group_ids):
            tell("Restoring", done, len(backup.group_ids))
            if group_id not in restored:
                warnings += [f"{group_id}: {warning}" for warning in _restore(memory, backup, group_id)]
        for events in _batches(backup.records("event")):
            stored.restore_events(database, events)
        # Last, so that nobody signs in to a part.
        for keys in _batches(backup.records("key")):
            stored.restore_keys(database, keys)
        stored.note_restore(database, None)
        return Recovered(backup.manifest, warnings)


def _restore(memory: Memory, backup: BackupFile, group_id: str) -> list[str]:
    """As the group's owner, to whom a personal or scratch group then belongs again."""
    with backup.export(group_id) as file:
        header = GroupLine.model_validate_json(file.readline())
        owner = Principal(header.owner or OWNER, admin=True)
        caller = replace(sign_in(memory, memory.admin_key), principal=owner)
        return restore_group(caller, header.group_id, file).warnings


def _batches(records: Iterator[Row]) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(records, _RECORDS_AT_ONCE)), [])
