"""A person's knowledge entries: learning, listing, settling and forgetting them."""

from collections.abc import Sequence
from datetime import datetime

from graphsvc.access.views import View
from graphsvc.contract.capture import AUTO_CAPTURE
from graphsvc.contract.errors import Invalid, KnowledgeConflict, NotFound
from graphsvc.contract.knowledge import (
    ContextDecision,
    DoubtfulEntries,
    Entries,
    Entry,
    Exported,
    Forgotten,
    KeyedValue,
    KnowledgeExport,
    KnowledgeQuery,
    Learned,
    Lesson,
)
from graphsvc.contract.queries import Moment
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import in_one_state
from graphsvc.core.paging import Cursor, page_of
from graphsvc.core.reviews.drafts import present
from graphsvc.core.reviews.settling import settle_review
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.retraction import erase
from graphsvc.core.writing.submission import check_text
from graphsvc.features.knowledge.confidence import SightingRecord, announced, doubtful, entry_from
from graphsvc.features.knowledge.conflicts import SUBJECT, conflict_fingerprint, file_conflict
from graphsvc.features.knowledge.sightings import TYPE, Sightings, open_entries, record, sightings_by_entry
from graphsvc.model.groups import PERSONAL
from graphsvc.model.reviews import StoredReview
from graphsvc.model.versions import new_id
from graphsvc.store.reading.knowledge import ids_of_type
from graphsvc.store.reviews import evidence_beside, find_review, reviews_by_fingerprint
from graphsvc.store.writing.versions import versions_by_id, versions_in_chain


def learn(caller: Caller, lesson: Lesson) -> Learned:
    """Raises `KnowledgeConflict`, once it is filed, if the key has another value."""
    claim = KeyedValue(**lesson.model_dump(exclude={"valid_at"}))
    check_text(claim.model_dump())
    with editing(caller, caller.group(PERSONAL), "write") as edit:
        outcome = _sight(edit, SightingRecord(entry=new_id(), claim=claim), lesson.valid_at or edit.tx.time)
        if isinstance(outcome, Learned):
            return outcome
        entries = sightings_by_entry(edit.tx, edit.tx.view, claim)
        # The rival may be dated in the future.
        existing = _visible(entries, max([edit.tx.time, *(each[0].at for each in open_entries(entries))]))
    caller.refresh()
    known = [entry for entry in existing if entry.learned]
    message = (
        f"Conflict: {claim.in_words()}, but I have {' and '.join(e.summary for e in known) or 'another'}."
    )
    raise KnowledgeConflict(
        message,
        see="settle_review",
        message=message,
        review=present(caller, outcome).model_dump(mode="json"),
        entries=[entry.model_dump(mode="json") for entry in known],
    )


def observe(
    caller: Caller, claim: KeyedValue, at: datetime, occasion: str, *, evidence: list[str], tags: list[str]
) -> Learned | StoredReview | None:
    """A sighting by passive capture. None if this occasion was counted before."""
    note = SightingRecord(entry=new_id(), claim=claim, kind="observed", occasion=occasion)
    with editing(caller, caller.group(PERSONAL), "write") as edit:
        entries = sightings_by_entry(edit.tx, edit.tx.view, claim)
        counted = any(sighting.note.occasion == occasion for sightings in entries for sighting in sightings)
        if counted or reviews_by_fingerprint(edit.tx, [conflict_fingerprint(note)]):
            return None
        return _sight(edit, note, at, evidence, tags)


def _sight(
    edit: Edit, note: SightingRecord, at: datetime, evidence: Sequence[str] = (), tags: Sequence[str] = ()
) -> Learned | StoredReview:
    entries = open_entries(sightings_by_entry(edit.tx, edit.tx.view, note.claim))
    learned = [each for each in entries if entry_from(each, at).learned]
    same = next((each for each in learned + entries if each[0].note.claim.says(note.claim.value)), [])
    if learned and same not in learned:
        return file_conflict(edit, note, at, learned, list(evidence))
    if same:
        note = note.model_copy(update={"entry": same[0].note.entry})
    # What was seen once stays with the repository where it was said; what is learned holds everywhere.
    record(edit, note, at, after=same, evidence=evidence, tags=() if same else tags)
    after = sightings_by_entry(edit.tx, edit.tx.view, note.claim)
    [sightings] = (each for each in after if each[0].note.entry == note.entry)
    return announced(entry_from(sightings, edit.tx.time), was_learned=same in learned)


@in_one_state
def list_knowledge(caller: Caller, query: KnowledgeQuery) -> Entries:
    cursor = Cursor.of(query)
    if not (cursor.position or "0").isdecimal():
        raise Invalid("cursor: pass the next_cursor of an earlier reply, unchanged.")
    view = _own_view(caller, cursor.moment(query))
    entries = list(filter(query.selects, _entries(caller, view)))
    entries.sort(key=lambda entry: getattr(entry, query.sort.lstrip("-")), reverse=query.sort.startswith("-"))
    numbered = [(f"{number:016}", entry) for number, entry in enumerate(entries, start=1)]
    page, next_cursor = page_of(numbered[int(cursor.position or 0) :], query.limit, view)
    return Entries(**echo(view), entries=page, total=len(entries), next_cursor=next_cursor)


@in_one_state
def get_entry(caller: Caller, entry_id: str, moment: Moment) -> Entry:
    for entry in _entries(caller, _own_view(caller, moment)):
        if entry.id == entry_id:
            return entry
    raise _unknown()


@in_one_state
def knowledge_to_review(caller: Caller, moment: Moment) -> DoubtfulEntries:
    """The entries that are weak or stale, the weakest first."""
    view = _own_view(caller, moment)
    found = (doubtful(entry, view.as_of) for entry in _entries(caller, view) if entry.learned)
    return DoubtfulEntries(**echo(view), entries=sorted(filter(None, found), key=lambda e: e.confidence))


@in_one_state
def export_knowledge(caller: Caller, moment: Moment) -> KnowledgeExport:
    """Everything that is held: replaced values, and what was seen only once, too."""
    view = _own_view(caller, moment)
    entries = [
        Exported(
            **dict(entry_from(sightings, min(view.as_of, sightings[-1].until or view.as_of))),
            invalid_at=sightings[-1].until,
            seen_at=[each.at for each in sightings if each.note.kind != "context"],
        )
        for sightings in sightings_by_entry(caller.database, view)
    ]
    return KnowledgeExport(**echo(view), entries=entries)


def settle_conflict(caller: Caller, review_id: str, decision: ContextDecision) -> Entries:
    """Replies with the entries that the key then has."""
    review = find_review(caller.database, _own_view(caller), review_id)
    if review is None or review.subject != SUBJECT:
        raise NotFound("No such knowledge conflict.", see="list_conflicts")
    settle_review(caller, review_id, decision)
    claim, view = (
        SightingRecord.model_validate(review.proposal["writes"][0]["metadata"]).claim,
        _own_view(caller),
    )
    entries = [each for each in _entries(caller, view, claim) if each.learned]
    return Entries(**echo(view), entries=entries, total=len(entries))


def forget(caller: Caller, entry_id: str) -> Forgotten:
    """Erase an entry, the values that it replaced or was kept against, and their captured messages."""
    with editing(caller, caller.group(PERSONAL), "admin") as edit:
        entries = sightings_by_entry(edit.tx, edit.tx.view)
        own = next((sightings for sightings in entries if sightings[0].note.entry == entry_id), None)
        if own is None:
            raise _unknown()
        ids = {sighting.episode_id for sighting in own}
        # Left alone, the value that it replaced would hold again.
        ids = _with_chains(edit, ids) if own[-1].until is None else ids
        messages = {m for sightings in entries for s in sightings if s.episode_id in ids for m in s.evidence}
        rivals = versions_by_id(edit.tx, edit.tx.view, evidence_beside(edit.tx, list(ids))).values()
        kept = {m for sightings in entries for s in sightings if s.episode_id not in ids for m in s.evidence}
        messages |= {rival.id for rival in rivals if rival.type == "preference"} - kept
        _erase(edit, ids | _with_chains(edit, messages))
    return Forgotten(forgotten=1)


def forget_all(caller: Caller) -> Forgotten:
    """Erase every entry, and every preference that passive capture kept."""
    with editing(caller, caller.group(PERSONAL), "admin") as edit:
        entries = sightings_by_entry(edit.tx, edit.tx.view)
        messages = {message for sightings in entries for each in sightings for message in each.evidence}
        messages.update(ids_of_type(edit.tx, "preference", tag=AUTO_CAPTURE))
        _erase(edit, {*ids_of_type(edit.tx, TYPE, facet_prefix=f"{TYPE}."), *_with_chains(edit, messages)})
    return Forgotten(forgotten=len(open_entries(entries)))


def _with_chains(edit: Edit, ids: set[str]) -> set[str]:
    chains = {version.place.chain for version in versions_by_id(edit.tx, edit.tx.view, ids).values()}
    return {version.id for chain in chains for version in versions_in_chain(edit.tx, chain)}


def _erase(edit: Edit, ids: set[str]) -> None:
    if versions := versions_by_id(edit.tx, edit.tx.view, ids):
        erase(edit, list(versions.values()))


def _own_view(caller: Caller, moment: Moment | None = None) -> View:
    return caller.view_of([caller.group(PERSONAL)], moment)


def _entries(caller: Caller, view: View, about: KeyedValue | None = None) -> list[Entry]:
    return _visible(sightings_by_entry(caller.database, view, about), view.as_of)


def _visible(entries: list[Sightings], as_of: datetime) -> list[Entry]:
    so_far = ([sighting for sighting in sightings if sighting.at <= as_of] for sightings in entries)
    live = (each for each in so_far if each and (each[-1].until is None or each[-1].until > as_of))
    return [entry_from(sightings, as_of) for sightings in live]


def _unknown() -> NotFound:
    return NotFound("No such knowledge entry.", see="list_knowledge")
