"""Backing up a whole database while it serves.

No route leads here. A backup holds every personal group, which is for whoever holds the database itself.
"""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from graphsvc.contract.backup import VERSION, Manifest
from graphsvc.contract.errors import GroupBusy, Interrupted, NotFound
from graphsvc.core.caller import acting_in
from graphsvc.core.service import Memory
from graphsvc.features.backup.backup_file import (
    MANIFEST,
    RECORDS,
    OnProgress,
    RecordKind,
    entry_of,
    verified_backup,
)
from graphsvc.features.backup.exports import Export
from graphsvc.model.times import OPEN, Instant, from_microseconds
from graphsvc.model.versions import new_id
from graphsvc.store.database import Row
from graphsvc.store.trail import SERVICE
from graphsvc.store.whole_groups import backups as stored

_ATTEMPTS = 10


def back_up(memory: Memory, path: Path, tell: OnProgress) -> Manifest:
    """The file takes its name only once it is on disk and has been read back whole."""
    with TemporaryDirectory(dir=path.parent, prefix=".graphsvc-") as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                _Backup(memory, archive, Path(folder)).write(tell)
            file.flush()
            os.fsync(file.fileno())
        manifest = verify_backup(draft, tell)
        draft.replace(path)
    return manifest


def verify_backup(path: Path, tell: OnProgress) -> Manifest:
    with verified_backup(path, tell) as backup:
        return backup.manifest


class _Backup:
    def __init__(self, memory: Memory, archive: ZipFile, folder: Path) -> None:
        self._memory, self._archive, self._folder = memory, archive, folder
        self._database = memory.database.for_one_request()
        self._counts: Counter[str] = Counter()

    def write(self, tell: OnProgress) -> None:
        at = max(self._memory.clock.now(), stored.latest_record_time(self._database))
        group_ids, trail_before = stored.online_group_ids(self._database), {SERVICE: OPEN}
        for done, group_id in enumerate(group_ids):
            tell("Backing up", done, len(group_ids))
            # A group that is deleted meanwhile stays deleted.
            with suppress(NotFound):
                trail_before[group_id] = self._write_group(group_id, at) + 1
        # Last, so that a key which is revoked meanwhile does not come back.
        self._write_records("key", stored.key_records(self._database))
        trails = (stored.event_records(self._database, id, before) for id, before in trail_before.items())
        self._write_records("event", (event for trail in trails for event in trail))
        manifest = Manifest(version=VERSION, id=new_id(), taken_at=from_microseconds(at), counts=self._counts)
        self._archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))

    def _write_group(self, group_id: str, at: Instant) -> Instant:
        """Through a file of its own, since an entry that was begun cannot be taken back."""
        with TemporaryFile(dir=self._folder) as file:
            export = self._exported(group_id, at, file)
            file.seek(0)
            with self._archive.open(entry_of(group_id), "w", force_zip64=True) as entry:
                shutil.copyfileobj(file, entry)
        self._counts += export.counts
        return export.known

    def _exported(self, group_id: str, at: Instant, file: IO[bytes]) -> Export:
        for _ in range(_ATTEMPTS):
            caller, group = acting_in(self._memory, group_id)
            export = Export(caller, group.public_id, at)
            file.truncate(file.seek(0))
            with suppress(Interrupted, GroupBusy):
                file.writelines(export.chunks())
                return export
        raise Interrupted(f"Erasures or long writes kept overtaking the backup of {group_id}. Run it again.")

    def _write_records(self, kind: RecordKind, records: Iterable[Row]) -> None:
        with self._archive.open(RECORDS[kind], "w", force_zip64=True) as entry:
            for record in records:
                entry.write(f"{json.dumps(record)}\n".encode())
                self._counts[kind] += 1
