"""Restoring an export: check the file, take the group offline, fill it in batches, and publish it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import islice
from typing import IO, TypeVar

from graphsvc.access.groups import Group
from graphsvc.access.principals import OWNER, Principal
from graphsvc.contract import export
from graphsvc.contract.errors import InvalidExport, NotEmpty, Unavailable
from graphsvc.contract.export import Restored
from graphsvc.contract.groups import AccessRules, GroupResource
from graphsvc.core.caller import Caller
from graphsvc.core.deletion import clear, clear_leftovers
from graphsvc.core.groups import check_resource, existing_or_new
from graphsvc.core.writing.aliases import reconsider_entities
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.proposal import digest_as_written
from graphsvc.features.backup.export_file import ExportFile
from graphsvc.model.groups import PERSONAL, kind_of, personal_group_id
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import format_time, from_microseconds, to_microseconds
from graphsvc.model.versions import new_id
from graphsvc.store.groups import GroupTransaction, alias_is_taken
from graphsvc.store.jobs import queue_jobs
from graphsvc.store.reviews import save_reviews
from graphsvc.store.trail import record_event
from graphsvc.store.whole_groups import offline_groups, restoring

_BATCH = 500
# Each process's clock follows the record times that it sees, so one from the future would move them all.
_CLOCK_SKEW = timedelta(minutes=5)
_Line = TypeVar("_Line")


def check_restorer(caller: Caller, group_name: str) -> None:
    """What can be refused before the file is received."""
    caller.require_admin("restore")
    group = caller.find(group_name)
    if group and caller.may("admin", group):
        _require_empty(caller, group)


def restore_group(caller: Caller, group_name: str, upload: IO[bytes]) -> Restored:
    check_restorer(caller, group_name)
    with closing(ExportFile(upload)) as file:
        file.check()
        if file.header.known_at > from_microseconds(caller.memory.clock.now()) + _CLOCK_SKEW:
            raise InvalidExport(
                f"The export was read at {format_time(file.header.known_at)}, which is in this server's "
                "future. Check both servers' clocks."
            )
        stored_id = personal_group_id(caller.principal.id) if group_name == PERSONAL else group_name
        # Another's personal group is out of reach even by its stored id.
        if group_name == PERSONAL or kind_of(group_name) != "personal":
            clear_leftovers(caller.memory, stored_id, even_if_running=True)
            caller.refresh()
        return _Restore(caller, file, existing_or_new(caller, group_name)).run()


def _require_empty(caller: Caller, group: Group) -> None:
    if not restoring.is_empty(caller.database, group.id):
        raise NotEmpty(f"{group.public_id} has a history of its own. Restore into a new or empty group.")


class _Restore:
    def __init__(self, caller: Caller, file: ExportFile, group: Group) -> None:
        self._caller, self._file, self._group = caller, file, group
        self._warnings: list[str] = []
        self._episodes = self._facts = 0  # those that stand

    def run(self) -> Restored:
        file, memory = self._file, self._caller.memory
        what = f"{file.header.group_id} {format_time(file.header.created_at)}"
        with editing(self._caller, self._group, "admin") as edit:
            _require_empty(self._caller, edit.group)
            self._group = self._fitted(edit.group)
            self._offline = offline_groups.take_offline(edit.tx, restoring=what)
        self._at = max(edit.tx.at, to_microseconds(file.header.known_at) + 1)
        with ExitStack() as on_failure:
            on_failure.callback(self._undo)
            ids_kept = not self._has_twin(what)
            if not ids_kept:
                file.change_ids(new_id())
                self._warnings.append("This server already has the file's ids, so the copies have new ones.")
            self._fill()
            self._publish()
            on_failure.pop_all()
        memory.clock.saw(self._at)
        memory.jobs_queued.set()
        return Restored(
            group_id=self._group.public_id,
            known_at=file.header.known_at,
            counts=file.counts,
            ids_kept=ids_kept,
            warnings=self._warnings,
        )

    def _undo(self) -> None:
        # With Neo4j away the group stays offline, and the next attempt clears it.
        with suppress(Unavailable):
            clear(self._caller.memory, self._offline)

    def _fitted(self, target: Group) -> Group:
        """The file's resource, except where that would open or rename a group that was set up here."""
        header, own = self._file.header, target.resource
        resource = header.resource
        if target.kind == "personal" or own.access != AccessRules():
            if resource.access not in (own.access, AccessRules()):
                self._warnings.append(f"{target.public_id} keeps its own access rules, and not the file's.")
            resource = resource.model_copy(update={"access": own.access})
        if own.alias or target.kind != "shared":
            resource = resource.model_copy(update={"alias": own.alias})
        check_resource(target, GroupResource(**dict(resource)))
        is_coming_back = target.kind == "scratch" and target.created is None and target.id == header.group_id
        return replace(target, resource=resource, owner=(is_coming_back and header.owner) or target.owner)

    def _has_twin(self, what: str) -> bool:
        """An id names one thing on a server. A restore that is running shows first, and then its ids do."""
        database = self._caller.database
        return restoring.is_restored_elsewhere(database, self._group.id, what) or any(
            restoring.any_id_in_use(database, ids) for ids in self._file.ids(10 * _BATCH)
        )

    @contextmanager
    def _step(self) -> Iterator[GroupTransaction]:
        now = self._caller.memory.clock.now()
        with offline_groups.holding(self._caller.database, self._offline, now) as transaction:
            yield GroupTransaction(transaction, self._group, self._at)

    def _fill(self) -> None:
        """Each pass over the file needs what the one before it wrote."""
        with self._step() as tx:
            restoring.restore_aliases(tx, self._file.aliases)
        entities = (line for line in self._file.lines() if isinstance(line, export.EntityLine))
        for batch in _batches(islice(entities, self._file.counts["entity"]), lambda _: 1):
            with self._step() as tx:
                restoring.restore_entities(tx, batch)
        for episodes in _batches(_with_facts(self._file.lines()), _weight):
            self._write_episodes(episodes)
        for lines in _batches(filter(_refers_to_episodes, self._file.lines()), _line_weight):
            with self._step() as tx:
                restoring.restore_links(tx, [line for line in lines if isinstance(line, export.EpisodeLine)])
                restoring.restore_supersedes(tx, [s for s in lines if isinstance(s, export.SupersedeLine)])
                save_reviews(tx, [_review(line) for line in lines if isinstance(line, export.ReviewLine)])

    def _write_episodes(self, batch: list[restoring.RestoredEpisode]) -> None:
        texts = [text for each in batch for text in each.texts()]
        vectors = dict(zip(texts, self._caller.memory.embedder.embed(texts), strict=True))
        standing = [each for each in batch if each.line.withdrawn_at is None]
        with self._step() as tx:
            restoring.restore_episodes(tx, batch, vectors)
            queue_jobs(tx, [e.line.id for e in standing if e.line.extraction.status != "done"], bulk=True)
        self._episodes += len(standing)
        self._facts += sum(fact.replaced_at is None for each in standing for fact in each.facts)

    def _publish(self) -> None:
        with self._step() as tx:
            resource = tx.group.resource
            if resource.alias and alias_is_taken(tx, resource.alias):
                self._warnings.append(f"Another group has the alias {resource.alias}, so it was left out.")
                tx.group = replace(tx.group, resource=resource.model_copy(update={"alias": None}))
            restoring.publish(tx, self._file.header, self._episodes, self._facts)
            if self._file.rekeyed_names:
                tx.group = replace(
                    tx.group, recorded_aliases=tuple(line.recorded() for line in self._file.aliases)
                )
                reconsider_entities(Edit(self._caller, tx), self._file.rekeyed_names)
            actor = self._caller.principal.id
            record_event(tx.transaction, tx.group.id, tx.at, actor, "group_restored", tx.group.public_id)


def _batches(items: Iterable[_Line], weight: Callable[[_Line], int]) -> Iterator[list[_Line]]:
    batch: list[_Line] = []
    size = 0
    for item in items:
        batch.append(item)
        size += weight(item)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _weight(episode: restoring.RestoredEpisode) -> int:
    return 1 + len(episode.facts)


def _line_weight(line: export.ExportLine) -> int:
    return 1 + len(str(line.proposal)) // 2_000 if isinstance(line, export.ReviewLine) else 1


def _refers_to_episodes(line: export.ExportLine) -> bool:
    if isinstance(line, export.EpisodeLine):
        return bool(line.links or line.previous_episodes)
    return isinstance(line, export.SupersedeLine | export.ReviewLine)


def _with_facts(lines: Iterable[export.ExportLine]) -> Iterator[restoring.RestoredEpisode]:
    episode: export.EpisodeLine | None = None
    facts: list[export.FactLine] = []
    for line in lines:
        if isinstance(line, export.FactLine):
            facts.append(line)
        elif isinstance(line, export.EpisodeLine):
            if episode:
                yield _restored(episode, facts)
            episode, facts = line, []
    if episode:
        yield _restored(episode, facts)


def _restored(episode: export.EpisodeLine, facts: list[export.FactLine]) -> restoring.RestoredEpisode:
    return restoring.RestoredEpisode(episode, facts, digest_as_written(episode, facts))


def _review(line: export.ReviewLine) -> StoredReview:
    # Approval asks whether the author may still write, which their keys on this server decide.
    author = (
        Principal(OWNER, admin=True) if line.author == OWNER else Principal(line.author, key_id="restored")
    )
    return StoredReview(
        **line.model_dump(exclude={"record", "created_at", "decided_at", "proposal"}),
        submitted=to_microseconds(line.created_at),
        decided=to_microseconds(line.decided_at) if line.decided_at else None,
        proposal=line.proposal | {"principal": asdict(author)} if line.proposal else {},
    )
