"""One transaction on one group: under its lock, at one record time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Extraction
from graphsvc.contract.errors import NotFound
from graphsvc.core.caller import Caller
from graphsvc.core.writing.moves import Moves, moves_of
from graphsvc.core.writing.plan import Plan
from graphsvc.model.groups import Permission
from graphsvc.store import jobs
from graphsvc.store.commits import announcing
from graphsvc.store.groups import GroupTransaction, lock_group, record_commit, save_group
from graphsvc.store.reviews import outdate_reviews
from graphsvc.store.trail import record_event
from graphsvc.store.writing import spans
from graphsvc.store.writing.recording import record_episodes, record_facts
from graphsvc.store.writing.versions import join_chains, open_fact_chain
from graphsvc.store.writing.withdrawal import withdraw_episodes, withdraw_facts

_WITHDRAWN = Extraction(method="llm", warnings=["It was retracted or corrected before its facts came."])


class Edit:
    is_rehearsal = False

    def __init__(self, caller: Caller, tx: GroupTransaction) -> None:
        self.caller = caller
        self.tx = tx
        self.queued_jobs = False

    @property
    def group(self) -> Group:
        return self.tx.group

    @property
    def by_reviewer(self) -> bool:
        return self.caller.may("review", self.group)

    def record(self, plan: Plan, moves: Moves | None = None) -> None:
        """Write a plan, and the ends that it moves. It passes no gate here."""
        tx, moves = self.tx, moves or moves_of(plan)
        for fact in plan.changed_facts.values():
            open_fact_chain(tx, fact)
        for chain, into in plan.joined.items():
            join_chains(tx, chain, into)
        if plan.emptied:
            withdraw_facts(tx, list(plan.emptied))
        self._add(plan)
        self._withdraw({version.id: version.corrected_by for version in plan.withdrawn.values()})
        spans.move_episode_ends(tx, moves.episodes)
        spans.move_fact_ends(tx, moves.facts)
        if plan.outdated_topics:
            outdate_reviews(tx, plan.outdated_topics)

    def save(self, group: Group) -> None:
        self.tx.group = replace(group, created=group.created or self.tx.at, saved=self.tx.at)
        save_group(self.tx)

    def log(self, event: str, subject: str, **details: object) -> None:
        actor = self.caller.principal.id
        record_event(self.tx.transaction, self.group.id, self.tx.at, actor, event, subject, **details)

    def _add(self, plan: Plan) -> None:
        episodes = [replace(plan.episodes[v.id], place=v.place) for v in plan.new_versions()]
        if episodes:
            if self.group.created is None:
                self.save(self.group)
            record_episodes(self.tx, episodes)
        if waiting := [new for new in episodes if new.episode.extraction.status != "done"]:
            ids, bulk = [new.episode.id for new in waiting], waiting[0].line.imported
            jobs.queue_jobs(self.tx, ids, by_reviewer=self.by_reviewer, bulk=bulk)
            self.queued_jobs = True
        if batches := plan.new_facts():
            record_facts(self.tx, batches)

    def _withdraw(self, corrections: dict[str, str | None]) -> None:
        if corrections:
            withdraw_episodes(self.tx, corrections)
            removed = jobs.remove_jobs(self.tx, corrections)
            pending = [id for id, status in removed.items() if status == "pending"]
            jobs.record_extraction(self.tx, pending, _WITHDRAWN, skipped=True)


@contextmanager
def editing(caller: Caller, group: Group, permission: Permission) -> Iterator[Edit]:
    """Lock a group that the caller was authorised for. Whatever the block raises undoes all of it."""
    clock = caller.memory.clock
    with caller.database.transaction(metadata=announcing(group.id, clock.now())) as transaction:
        locked = lock_group(transaction, group, clock.now(), caller.memory.embedder.identity)
        if locked is None:
            raise NotFound("This group has just been deleted.")
        at, version, stamp = locked
        if version != group.version:
            # Its rules changed while this request waited.
            caller.groups = caller.memory.directory.at(version)
            group = caller.group(group.public_id, permission)
        clock.saw(at)
        edit = Edit(caller, GroupTransaction(transaction, group, at, stamp))
        yield edit
        record_commit(edit.tx)
    if edit.tx.has_erased:
        caller.memory.index.forget(group.id)
    if edit.queued_jobs:
        caller.memory.jobs_queued.set()
