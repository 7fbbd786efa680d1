"""Verifying the store while it is in use.

Each page is read under its group's lock, so it is seen between two commits, and a writer waits for one page
at most. A request stops after a few seconds, and its cursor says where the next one goes on.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from graphsvc.access.groups import Group
from graphsvc.contract.errors import Invalid
from graphsvc.contract.operations import Checked, CheckQuery, Violation
from graphsvc.core.caller import Caller, sign_in
from graphsvc.core.service import Memory
from graphsvc.model import invariants, limits
from graphsvc.model.ends import Span, episode_ends, fact_ends
from graphsvc.model.invariants import Breach, Record
from graphsvc.model.times import EARLIEST
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.whole_groups import checking, offline_groups
from graphsvc.store.whole_groups.checking import Family
from graphsvc.store.whole_groups.snapshots import last_record_time
from graphsvc.store.writing import spans

_PAGE = 200
_SPANS_AT_ONCE = 1_000
_SECONDS = 5.0
_Span = TypeVar("_Span", bound=Span)


class _Gone(Exception):
    """The group was deleted, or hidden, part of the way through."""


def check_store(caller: Caller, query: CheckQuery) -> Checked:
    """It covers personal groups too, of which it tells nothing but ids."""
    caller.require_admin("check the store")
    named = sorted({caller.group(name).id for name in query.group})
    checked, deadline = Checked(), time.monotonic() + _SECONDS
    for cursor in _pages(caller, named, query.cursor, checked):
        if time.monotonic() >= deadline or len(checked.violations) >= limits.LIST_ITEMS:
            checked.next_cursor = cursor
            break
    return checked


def count_violations(memory: Memory) -> int:
    """In the whole store, for as long as that takes."""
    checked = Checked()
    for _ in _pages(sign_in(memory, memory.admin_key), [], None, checked):
        pass
    return len(checked.violations)


def _pages(caller: Caller, named: list[str], cursor: str | None, checked: Checked) -> Iterator[str]:
    """Checks one page at each step, and yields the cursor that follows it."""

    def following(after: str) -> str | None:
        if named:
            return next((id for id in named if id > after), None)
        return checking.next_group_id(caller.database, after)

    group_id, stage, after = _parsed(cursor, named) if cursor else (following(""), 0, "")
    while group_id is not None:
        with suppress(_Gone):
            for position in _GroupCheck(caller, group_id, checked).pages(stage, after):
                yield f"{position}.{group_id}"
        group_id, stage, after = following(group_id), 0, ""
        if group_id is not None:
            yield f"0..{group_id}"


def _parsed(cursor: str, named: list[str]) -> tuple[str, int, str]:
    match cursor.split(".", 2):
        case ["0" | "1" | "2" as stage, after, group_id] if not named or group_id in named:
            return group_id, int(stage), after
    raise Invalid("cursor: pass the next_cursor of an earlier reply, unchanged.")


class _GroupCheck:
    def __init__(self, caller: Caller, group_id: str, checked: Checked) -> None:
        self._caller, self._id, self._checked = caller, group_id, checked

    def pages(self, first_stage: int, after: str) -> Iterator[str]:
        stages: list[Callable[[str], str | None]] = [self._episodes, self._facts, self._entities]
        for stage in range(first_stage, len(stages)):
            while position := stages[stage](after):
                after = position
                yield f"{stage}.{after}"
            after = ""
        self._counters()
        self._checked.groups += 1

    def _episodes(self, after: str) -> str | None:
        with self._locked() as tx:
            page = checking.episode_page(tx, after, _PAGE)
            chains = checking.chains_led_from(tx, after, _PAGE)
        for episode in page:
            self._report("episode", episode.id, invariants.episode_breaches(episode, tx.at))
        for batch in _batches(chains):
            with self._locked() as tx:
                found = _usable(spans.chain_spans(tx, _from_the_start(batch, "chain")))
            for id, breach in invariants.wrong_ends(found, episode_ends(found)):
                self._report("episode", id, [breach])
        self._checked.episodes += len(page)
        return page[-1].position if len(page) == _PAGE else None

    def _facts(self, after: str) -> str | None:
        with self._locked() as tx:
            page = checking.fact_page(tx, after, _PAGE)
            families = checking.slots_led_from(tx, after, _PAGE)
        for fact in page:
            self._report("fact", fact.id, invariants.fact_breaches(fact, tx.at))
        single_valued = tx.group.single_valued
        for batch in _batches(families):
            slots, triples = _from_the_start(batch, "slot_key"), _from_the_start(batch, "triple_key")
            with self._locked() as tx:
                # If that list changed meanwhile, these are no longer the facts that bear on each other.
                if tx.group.single_valued != single_valued:
                    break
                found = _usable(spans.fact_spans(tx, slots, triples))
            for id, breach in invariants.wrong_ends(found, fact_ends(found)):
                self._report("fact", id, [breach])
        self._checked.facts += len(page)
        return page[-1].position if len(page) == _PAGE else None

    def _entities(self, after: str) -> str | None:
        with self._locked() as tx:
            page = checking.entity_page(tx, after, _PAGE)
        for _, id, crossings in page:
            self._report("entity", id, invariants.crossing_breaches(crossings))
        self._checked.entities += len(page)
        return page[-1][0] if len(page) == _PAGE else None

    def _counters(self) -> None:
        with self._locked() as tx:
            counters = checking.counters(tx)
        # Counting takes long, so writers wait for it only where an erasure may explain a difference.
        if counters != checking.count_standing(self._caller.database, self._id, tx.at):
            with self._locked() as tx:
                standing = checking.count_standing(tx.transaction, self._id, tx.at)
                self._report("group", self._id, invariants.counter_breaches(checking.counters(tx), standing))

    @contextmanager
    def _locked(self) -> Iterator[GroupTransaction]:
        group = self._group()
        with self._caller.database.transaction() as transaction:
            if (locked := last_record_time(transaction, group)) is None:
                self._checked.skipped.append(self._id)
                raise _Gone
            at, version = locked
            self._caller.groups = self._caller.memory.directory.at(version)
            yield GroupTransaction(transaction, self._caller.groups.by_id.get(self._id) or group, at)

    def _group(self) -> Group:
        if self._id not in self._caller.groups.by_id:
            self._caller.refresh()
        if (group := self._caller.groups.by_id.get(self._id)) and group.created is not None:
            return group
        if offline_groups.is_offline(self._caller.database, self._id):
            self._checked.skipped.append(self._id)
        elif checking.has_items_without_record(self._caller.database, self._id):
            self._report("group", self._id, [("isolation", "It has episodes or entities, and no record.")])
        raise _Gone

    def _report(self, record: Record, id: str, breaches: Iterable[Breach]) -> None:
        self._checked.violations += (
            Violation(invariant=invariant, group_id=self._id, record=record, id=id, detail=detail)
            for invariant, detail in breaches
        )


def _batches(families: list[Family]) -> Iterator[list[Family]]:
    """A family is read whole, so the largest one bounds the memory."""
    batch: list[Family] = []
    for family in families:
        if batch and sum(each.size for each in batch) + family.size > _SPANS_AT_ONCE:
            yield batch
            batch = []
        batch.append(family)
    if batch:
        yield batch


def _from_the_start(families: list[Family], kind: str) -> dict[str, int]:
    return {family.key: EARLIEST for family in families if family.kind == kind}


def _usable(found: Sequence[_Span]) -> list[_Span]:
    """The others are reported as malformed when their own page is read."""
    return [span for span in found if isinstance(span.start, int) and isinstance(span.order, str)]
