"""A second value for a known key: filed for the person, and applied once they decide."""

from datetime import datetime

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.capture import AUTO_CAPTURE
from graphsvc.contract.errors import NotFound
from graphsvc.contract.fields import validated
from graphsvc.contract.knowledge import ContextDecision, spelled
from graphsvc.contract.reviews import Candidate, Decision
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import file_held
from graphsvc.core.reviews.rivals import overtaken, successors
from graphsvc.core.reviews.subjects import Apply, register_subject
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.outcomes import Held
from graphsvc.core.writing.retraction import retract
from graphsvc.features.knowledge.confidence import SightingRecord, entry_from
from graphsvc.features.knowledge.sightings import (
    Sightings,
    add_ungated,
    open_entries,
    record,
    sighting_write,
    sightings_by_entry,
)
from graphsvc.model.names import digest, text_key
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import OPEN, from_microseconds
from graphsvc.model.versions import Version
from graphsvc.store.database import Reader
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.versions import versions_by_id

SUBJECT = "knowledge"


def conflict_fingerprint(note: SightingRecord) -> str:
    return digest(
        SUBJECT, note.claim.topic, text_key(spelled(note.claim.value)), note.claim.context, note.occasion
    )


def file_conflict(
    edit: Edit, note: SightingRecord, at: datetime, rivals: list[Sightings], evidence: list[str]
) -> StoredReview:
    write = sighting_write(note, edit.caller.principal.id, valid_at=at)
    candidates = _candidates(edit.tx, edit.tx.view, note, rivals)
    return file_held(
        edit,
        Held("A knowledge entry has another value for this key.", candidates),
        [write],
        subject=SUBJECT,
        fingerprint=conflict_fingerprint(note),
        topic=conflict_fingerprint(note.model_copy(update={"occasion": None})),
        evidence=[*(candidate.id for candidate in candidates), *evidence],
        more={"from": evidence},
    )


def _candidates(reader: Reader, view: View, note: SightingRecord, rivals: list[Sightings]) -> list[Candidate]:
    episodes = episodes_with_facts(reader, view, [sightings[-1].episode_id for sightings in rivals])
    return [
        Candidate(
            **dict(episodes[latest.episode_id][0]),
            similarity=1,
            relation="duplicate" if latest.note.claim.says(note.claim.value) else "contradicts",
        )
        for *_, latest in rivals
    ]


def _learned(entries: list[Sightings], at: datetime) -> list[Sightings]:
    return [each for each in open_entries(entries) if entry_from(each, at).learned]


def _standing_rivals(reader: Reader, view: View, review: StoredReview) -> list[Candidate]:
    """The key's values now. The first is the one that a decision is about, unless it names another."""
    note = SightingRecord.model_validate(review.proposal["writes"][0]["metadata"])
    learned = _learned(sightings_by_entry(reader, view, note.claim), view.as_of)
    default = _chosen(learned, None, note.claim.context)
    return _candidates(reader, view, note, sorted(learned, key=lambda each: each is not default))


def prepare_knowledge(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    [write] = review.proposal["writes"]
    note, said = SightingRecord.model_validate(write["metadata"]), datetime.fromisoformat(write["valid_at"])
    contexts = decision if isinstance(decision, ContextDecision) else ContextDecision(**dict(decision))
    both = decision.decision == "both"
    # The person has now vouched for it, however it was first seen.
    note = _noted(note, kind="told", context=(both and contexts.new_context) or note.claim.context)

    def apply(edit: Edit) -> list[str]:
        # The entry may have been reinforced or replaced since the conflict was filed.
        entries = sightings_by_entry(edit.tx, edit.tx.view, note.claim)
        learned = _learned(entries, edit.tx.time)
        if same := next((each for each in learned if each[0].note.claim.says(note.claim.value)), None):
            return [same[-1].episode_id]
        if replaced := _named([each for each in entries if each[-1].until], decision.old_id):
            last = replaced[-1].episode_id
            raise overtaken(edit.tx, edit.tx.view, successors(edit.tx, edit.tx.view, review, [last])[last])
        old = _chosen(learned, decision.old_id, note.claim.context)
        if old and both and contexts.old_context:
            label = _noted(old[0].note, kind="context", context=contexts.old_context)
            record(edit, label, edit.tx.time, after=old[-1:])
        if not both:
            _end_messages(edit, old, note, said)
        return [record(edit, note, said, after=[] if both else old[-1:], evidence=review.proposal["from"])]

    return apply


def prepare_dropping(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    """The captured message goes with its value, or a search would still offer it."""

    def apply(edit: Edit) -> list[str]:
        retract(edit, _open_messages(edit, review.proposal["from"]), None)
        return []

    return apply


def _end_messages(edit: Edit, old: Sightings, new: SightingRecord, at: datetime) -> None:
    """Those from which the replaced value was captured held until now, as it did."""
    for message in _open_messages(edit, [id for sighting in old for id in sighting.evidence]):
        body = {"content": f"Changed to {new.claim.in_words()}", "tags": [AUTO_CAPTURE], "facts": []}
        change = {"action": "supersede", "old_id": message.id, "reason": "Another value replaced it."}
        add_ungated(
            edit, validated(Write, body | change | {"valid_at": max(at, from_microseconds(message.start))})
        )


def _open_messages(edit: Edit, ids: list[str]) -> list[Version]:
    return [v for v in versions_by_id(edit.tx, edit.tx.view, ids).values() if v.end.at == OPEN]


def _noted(note: SightingRecord, *, kind: str, context: str | None) -> SightingRecord:
    return note.model_copy(update={"kind": kind, "claim": note.claim.model_copy(update={"context": context})})


def _named(entries: list[Sightings], id: str | None) -> Sightings:
    return next((each for each in entries if any(id in (s.episode_id, s.note.entry) for s in each)), [])


def _chosen(entries: list[Sightings], old_id: str | None, context: str | None) -> Sightings:
    """Where a key has several values: the one named, else that of the same context, else the first."""
    if old_id:
        if named := _named(entries, old_id):
            return named
        raise NotFound(f"old_id {old_id} is not one of this key's entries.")
    alike = (each for each in entries if entry_from(each, each[-1].at).context == context)
    return next(alike, entries[0] if entries else [])


register_subject(SUBJECT, prepare_knowledge, decline=prepare_dropping, rivals=_standing_rivals)
