"""`remember`: a write that never asks its author a question."""

from graphsvc.contract.episodes import Episode
from graphsvc.contract.writes import Write
from graphsvc.contract.writing import Note, Remembered
from graphsvc.core.caller import Caller
from graphsvc.features.writing.episodes import write_episode
from graphsvc.store.reading.episodes import ended_by, episodes_with_facts


def remember(caller: Caller, group_name: str, note: Note, idempotency_key: str | None = None) -> Remembered:
    write = Write.model_construct(note.model_fields_set, **dict(note))
    written = write_episode(caller, group_name, write, idempotency_key, answering=True)
    reply = Remembered(**dict(written))
    if written.review:
        return reply.model_copy(update={"status": written.review.kind})
    if written.status == "stored" and (old := _superseded(caller, group_name, written.episode)):
        return reply.model_copy(update={"status": "superseded", "superseded": old})
    return reply


def _superseded(caller: Caller, group_name: str, new: Episode) -> Episode | None:
    """Read from the store, so that a repeated request says the same, and so does an end by the time rules."""
    view = caller.view_of([caller.group(group_name)])
    ids = ended_by(caller.database, view, new.id)[:1]
    found = episodes_with_facts(caller.database, view, ids) if ids else {}
    return next((old for old, _ in found.values()), None)
