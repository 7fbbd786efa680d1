"""Sightings as episodes in the personal group.

Each sighting of an entry supersedes the one before, and a value that replaces another carries its chain on.
So a search at any `as_of` finds one episode for an entry, and its history shows the rest.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pydantic import ValidationError

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode
from graphsvc.contract.fields import validated
from graphsvc.contract.knowledge import KeyedValue, spelled
from graphsvc.contract.writes import Write
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.extraction import extract
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.proposal import Proposal
from graphsvc.core.writing.submission import submit
from graphsvc.features.knowledge.confidence import Sighting, SightingRecord
from graphsvc.model import limits
from graphsvc.store.database import Reader
from graphsvc.store.reading.knowledge import standing_episodes

TYPE = "knowledge"
_EVIDENCE = "captured_from"

Sightings = list[Sighting]


def _facet(claim: KeyedValue) -> str:
    return f"{TYPE}.{claim.topic}"


def sightings_by_entry(reader: Reader, view: View, about: KeyedValue | None = None) -> list[Sightings]:
    """Every entry, replaced ones too; or those with the category and key of `about`."""
    entries: dict[str, Sightings] = {}
    for episode in standing_episodes(reader, view, TYPE, _facet(about) if about else None):
        # Anyone may give an ordinary note this type; only ours have this metadata.
        with suppress(ValidationError):
            note = SightingRecord.model_validate(episode.metadata)
            evidence = [link.to for link in episode.links if link.name == _EVIDENCE]
            sighting = Sighting(episode.id, episode.valid_at, episode.invalid_at, note, evidence)
            entries.setdefault(note.entry, []).append(sighting)
    return list(entries.values())


def is_unlearned(episode: Episode) -> bool:
    """Whether it is the only sighting of something that was observed, and not told."""
    return episode.type == TYPE and episode.metadata.get("kind") == "observed" and not episode.old_id


def open_entries(entries: list[Sightings]) -> list[Sightings]:
    return [sightings for sightings in entries if sightings[-1].until is None]


def sighting_write(note: SightingRecord, author: str, **fields: object) -> Write:
    claim = note.claim
    value = spelled(claim.value)[: limits.NAME_CHARACTERS]
    body = {
        "content": claim.in_words(),
        "type": TYPE,
        "facet": _facet(claim),
        "metadata": note.model_dump(mode="json", exclude_none=True),
        "facts": [{"subject": author, "predicate": claim.key, "object": value, "fact": claim.in_words()}],
    }
    return validated(Write, body | fields)


def record(
    edit: Edit,
    note: SightingRecord,
    at: datetime,
    *,
    after: Sequence[Sighting] = (),
    evidence: Sequence[str] = (),
    tags: Sequence[str] = (),
) -> str:
    """Add a sighting to the chain `after`, and no earlier than its start. Returns the episode's id."""
    links = [{"to": episode_id, "name": _EVIDENCE} for episode_id in evidence]
    fields = {"valid_at": at, "links": links, "tags": list(tags)}
    if after:
        at = max(at, after[0].at)
        previous = [sighting for sighting in after if sighting.at <= at][-1]
        again = "Its context was given." if note.kind == "context" else "It was seen again."
        reason = again if previous.note.entry == note.entry else "Another value replaced it."
        fields |= {"valid_at": at, "action": "supersede", "old_id": previous.episode_id, "reason": reason}
    return add_ungated(edit, sighting_write(note, edit.caller.principal.id, **fields))


def add_ungated(edit: Edit, write: Write) -> str:
    """The group is the writer's own, and an entry's key already says what it repeats or contradicts."""
    submission = submit(edit.caller, edit.group, write)
    [extracted] = extract(edit.caller, edit.group, [submission])
    plan = Plan(edit.tx)
    plan.add(new := Proposal(plan, submission).assemble(extracted))
    edit.record(plan)
    return new.episode.id
