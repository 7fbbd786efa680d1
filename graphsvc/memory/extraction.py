"""Finding a submission's facts and embeddings. This is the slow part, so it runs before the lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from graphsvc.extraction.local import Note
from graphsvc.memory.caller import Caller
from graphsvc.memory.placement import named_version
from graphsvc.memory.submission import Submission, window_size
from graphsvc.model.episodes import Episode, Extraction
from graphsvc.model.errors import NotFound
from graphsvc.model.groups import Group
from graphsvc.model.queries import EpisodeQuery, Moment
from graphsvc.model.times import from_microseconds
from graphsvc.model.versions import Vector
from graphsvc.model.writes import Statement, Write
from graphsvc.store.episodes import episodes_with_facts
from graphsvc.store.listing import list_episodes


@dataclass(frozen=True)
class Extracted:
    extraction: Extraction
    embedding: Vector
    statements: list[Statement]
    fact_embeddings: list[Vector]
    context_ids: list[str]  # named episodes and the personal window
    warnings: list[str]


def extract(caller: Caller, group: Group, submissions: Sequence[Submission]) -> list[Extracted]:
    contexts = [_context(caller, group, submission.write) for submission in submissions]
    notes = [
        Note(s.write.text, _date(caller, group, s), s.author, [episode.content for episode in context])
        for s, context in zip(submissions, contexts, strict=True)
        if s.write.facts is None
    ]
    local = iter(caller.memory.extractor.extract_many(notes))
    found = [next(local) if s.write.facts is None else s.write.facts for s in submissions]
    accepted = [[s for s in statements if group.accepts(s.predicate)] for statements in found]
    texts = [
        text
        for submission, statements in zip(submissions, accepted, strict=True)
        for text in (submission.write.text, *(statement.in_words() for statement in statements))
    ]
    vectors = iter(caller.memory.embedder.embed(texts))
    return [
        Extracted(
            extraction=Extraction(method="local" if submission.write.facts is None else "given"),
            embedding=next(vectors),
            statements=statements,
            fact_embeddings=[next(vectors) for _ in statements],
            context_ids=[episode.id for episode in context],
            warnings=[
                f"The extracted fact ({s.subject}, {s.predicate}, {s.object}) was dropped: "
                "its predicate is not in the group's schema."
                for s in offered
                if s not in statements
            ],
        )
        for submission, context, offered, statements in zip(
            submissions, contexts, found, accepted, strict=True
        )
    ]


def _context(caller: Caller, group: Group, write: Write) -> list[Episode]:
    """The only other episodes that an extractor may see, oldest first."""
    view = caller.view_of([group], Moment(as_of=write.valid_at))
    episodes = {}
    if write.previous_episodes:
        named = episodes_with_facts(caller.database, view, write.previous_episodes)
        if unknown := [id for id in write.previous_episodes if id not in named]:
            raise NotFound(f"previous_episodes: {group.public_id} has no episode {unknown[0]}.")
        episodes = {id: episode for id, (episode, _) in named.items()}
    if size := window_size(group, write):
        recent = list_episodes(caller.database, view, EpisodeQuery(limit=size), None)[:size]
        episodes |= {episode.id: episode for _, episode in reversed(recent)}
    return sorted(episodes.values(), key=lambda episode: episode.valid_at)


def _date(caller: Caller, group: Group, submission: Submission) -> datetime:
    """What "last Tuesday" counts from."""
    write, corrected = submission.write, submission.corrects
    if write.valid_at:
        return write.valid_at
    if write.action == "update" and not corrected:
        corrected = named_version(caller.database, caller.view_of([group]), write)
    return from_microseconds(
        corrected.start if corrected else submission.submitted or caller.memory.clock.now()
    )
