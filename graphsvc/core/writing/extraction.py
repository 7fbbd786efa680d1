"""Finding a submission's facts and embeddings. This is the slow part, so it runs before the lock."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Extraction
from graphsvc.contract.errors import NotFound
from graphsvc.contract.queries import EpisodeQuery, Moment
from graphsvc.contract.writes import Statement, Write
from graphsvc.core.caller import Caller
from graphsvc.core.one_state import in_one_state
from graphsvc.core.writing.placement import named_version
from graphsvc.core.writing.submission import Submission, window_size
from graphsvc.language.extraction.local import Note
from graphsvc.language.extraction.transitions import Held, Transition, pairs_to_look_up
from graphsvc.language.extraction.vocabulary import (
    ExtractedFacts,
    Vocabulary,
    names_to_look_up,
    within_schema,
)
from graphsvc.language.passages import passages
from graphsvc.model.times import from_microseconds
from graphsvc.model.versions import Vector
from graphsvc.store.database import Reader
from graphsvc.store.passages import Passages, to_embed
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reading.listing import list_episodes
from graphsvc.store.reading.vocabulary import existing_names, facts_between


@dataclass(frozen=True)
class Extracted:
    extraction: Extraction
    embedding: Vector
    passages: Passages
    statements: list[Statement]  # what the gates compare
    fact_embeddings: list[Vector]  # one for each of `stored`
    context_ids: list[str]  # named episodes and the personal window
    warnings: list[str]

    @property
    def stored(self) -> list[Statement]:
        return _stored(self.extraction, self.statements)


def extract(caller: Caller, group: Group, submissions: Sequence[Submission]) -> list[Extracted]:
    contexts = [_context(caller, group, submission.write) for submission in submissions]
    notes = [
        note_of(
            group,
            _with_its_source(caller, group, s),
            _date(caller, group, s),
            s.author,
            [episode.content for episode in context],
        )
        for s, context in zip(submissions, contexts, strict=True)
        if s.write.facts is None
    ]
    local = iter(_local_facts(caller, group, notes))
    facts = [next(local) if s.write.facts is None else _given(group, s.write.facts) for s in submissions]
    methods = [_extraction(caller, submission.write) for submission in submissions]
    texts = [
        text
        for submission, method, own in zip(submissions, methods, facts, strict=True)
        for text in (submission.write.text, *(s.in_words() for s in _stored(method, own.statements)))
    ]
    cuts = [passages(s.write.name, s.write.text) for s in submissions]
    texts += [
        p.wording for s, cut in zip(submissions, cuts, strict=True) for p in to_embed(s.write.text, cut)
    ]
    vectors = dict(zip(texts, caller.memory.embedder.embed(texts), strict=True))
    return [
        Extracted(
            extraction=method,
            embedding=vectors[submission.write.text],
            passages=Passages.of(submission.write.text, cut, lambda passage: vectors[passage.wording]),
            statements=own.statements,
            fact_embeddings=[vectors[s.in_words()] for s in _stored(method, own.statements)],
            context_ids=[episode.id for episode in context],
            warnings=[] if method.status == "pending" else own.dropped,
        )
        for submission, cut, method, context, own in zip(
            submissions, cuts, methods, contexts, facts, strict=True
        )
    ]


def extract_again(caller: Caller, group: Group, episodes: Sequence[Episode]) -> list[list[Statement]]:
    """Local facts for stored episodes, each shown what it was shown before, unless that was erased."""
    shown = {id for episode in episodes for id in episode.context_episodes}
    context = episodes_with_facts(caller.database, caller.view_of([group]), shown) if shown else {}
    notes = [
        note_of(
            group,
            e,
            e.date_as_written(),
            e.author,
            [context[id][0].content for id in e.context_episodes if id in context],
        )
        for e in episodes
    ]
    return [found.statements for found in _local_facts(caller, group, notes)]


def note_of(group: Group, source: Write | Episode, date: datetime, author: str, context: list[str]) -> Note:
    """All that an extractor is shown."""
    text = source.text if isinstance(source, Write) else source.content
    # This is how `graphsvc import` sends a document.
    is_a_file = source.source_id is not None and "title" in source.metadata
    return Note(text, date, author, context, group.public_id, is_a_file)


def vocabulary_for(reader: Reader, view: View, statements: Iterable[Statement]) -> Vocabulary:
    """As much of one group's vocabulary as these statements could use, in one indexed query at most."""
    [group] = view.groups
    return Vocabulary(group, existing_names(reader, view, names_to_look_up(statements)))


def _local_facts(caller: Caller, group: Group, notes: list[Note]) -> list[ExtractedFacts]:
    found = caller.memory.extractor.extract_many(notes)
    view = caller.view_of([group])
    vocabulary = vocabulary_for(caller.database, view, chain.from_iterable(found))
    changes = (vocabulary.respell(s) for s in chain.from_iterable(found) if isinstance(s, Transition))
    vocabulary.hold(Held(**row) for row in facts_between(caller.database, view, pairs_to_look_up(changes)))
    return [vocabulary.conform(ExtractedFacts(statements)) for statements in found]


def _given(group: Group, statements: list[Statement]) -> ExtractedFacts:
    """An author's own spellings are never changed."""
    return within_schema(group, ExtractedFacts(statements))


def _extraction(caller: Caller, write: Write) -> Extraction:
    if write.facts is not None:
        return Extraction(method="given")
    if caller.memory.settings.extractor == "llm":
        return Extraction(method="llm", status="pending")
    return Extraction(method="local")


def _stored(extraction: Extraction, statements: list[Statement]) -> list[Statement]:
    """Where a model's facts will follow, the local ones serve the gates alone."""
    return [] if extraction.status == "pending" else statements


@in_one_state
def _context(caller: Caller, group: Group, write: Write) -> list[Episode]:
    """The only other episodes that an extractor may see, oldest first."""
    if not (write.previous_episodes or window_size(group, write)):
        return []
    view = caller.view_of([caller.group(group.public_id)], Moment(as_of=write.valid_at))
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


def _with_its_source(caller: Caller, group: Group, submission: Submission) -> Write:
    """A correction inherits what marks a file's text, so it is read as that text was."""
    write, view = submission.write, caller.view_of([group])
    if write.action != "update" or submission.corrects:
        return write
    if not (version := named_version(caller.database, view, write)) or not version.source_id:
        return write
    found = episodes_with_facts(caller.database, view, [version.id])
    inherits = "metadata" not in write.model_fields_set and version.id in found
    metadata = found[version.id][0].metadata if inherits else write.metadata
    return write.model_copy(update={"source_id": version.source_id, "metadata": metadata})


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
