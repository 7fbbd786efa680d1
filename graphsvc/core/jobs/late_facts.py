"""One attempt at a job: ask the model outside the lock, then record its facts once, at their own time."""

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Extraction
from graphsvc.core.caller import Caller
from graphsvc.core.gates import trust
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.extraction import note_of, vocabulary_for
from graphsvc.core.writing.moves import moves_of
from graphsvc.core.writing.placement import inherited_chains
from graphsvc.core.writing.plan import Plan
from graphsvc.language.extraction.vocabulary import ExtractedFacts, dropped, preferred_predicates
from graphsvc.language.models.llm import LanguageModel
from graphsvc.model import limits
from graphsvc.model.versions import Vector
from graphsvc.store import jobs
from graphsvc.store.database import Reader
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.new_items import EpisodeFacts, NewFact
from graphsvc.store.writing.versions import versions_by_id

_ENDS_ATTESTED = "it would end something that a person attested"


def extract_late(caller: Caller, group: Group, lease: jobs.Lease, model: LanguageModel) -> None:
    """Raises `ModelFailed`, and then nothing has changed."""
    from graphsvc.language.extraction.graphiti import extract_facts

    view = caller.view_of([group])
    episode, _ = episodes_with_facts(caller.database, view, [lease.episode_id]).get(
        lease.episode_id, (None, [])
    )
    if episode is None or episode.state != "standing":
        with editing(caller, group, "write") as edit:
            jobs.remove_jobs(edit.tx, [lease.episode_id])
        return
    context = _context(caller.database, view, episode)
    note = note_of(group, episode, episode.date_as_written(), episode.author, context)
    found = extract_facts(model, note, preferred_predicates(group))
    texts = [statement.in_words() for statement in found.statements]
    vectors = dict(zip(texts, caller.memory.embedder.embed(texts), strict=True))
    with editing(caller, group, "write") as edit:
        if _context(edit.tx, edit.tx.view, episode) != context:
            # The answer may rest on text that was erased while the model read it.
            jobs.release_job(edit.tx, lease)
        elif jobs.remove_jobs(edit.tx, [episode.id]):
            _record(edit, episode, found, vectors, lease.by_reviewer or episode.attested_by is not None)


def _context(reader: Reader, view: View, episode: Episode) -> list[str]:
    """A job keeps no text, so whatever has been erased since the write is simply not found."""
    ids = episode.context_episodes
    found = episodes_with_facts(reader, view, ids) if ids else {}
    return [found[id][0].content for id in ids if id in found]


def _record(
    edit: Edit, episode: Episode, found: ExtractedFacts, vectors: dict[str, Vector], is_vouched_for: bool
) -> None:
    """`vectors` is by a fact's wording, which respelling its parts leaves alone."""
    tx = edit.tx
    found = vocabulary_for(tx, tx.view, found.statements).conform(found)
    version = versions_by_id(tx, tx.view, [episode.id])[episode.id]
    corrected = episode.old_id if episode.action == "update" else None
    chains = inherited_chains(Plan(tx), corrected, found.statements)
    facts = [NewFact(s, vectors[s.in_words()], c) for s, c in zip(found.statements, chains, strict=True)]

    def planned(facts: list[NewFact]) -> Plan:
        plan = Plan(tx)
        plan.late_facts.append((version, EpisodeFacts(episode, version.place.turn, facts)))
        return plan

    def is_held(facts: list[NewFact]) -> bool:
        return bool(trust.judge_ends(moves_of(planned(facts)), is_vouched_for=False))

    warnings = list(found.dropped)
    if not is_vouched_for and is_held(facts):
        # Nobody is there to confirm them, so the harmless ones are kept.
        offered, facts = facts, []
        for fact in offered:
            if is_held([*facts, fact]):
                s = fact.statement
                warnings.append(dropped(s.subject, s.predicate, s.object, _ENDS_ATTESTED))
            else:
                facts.append(fact)
    edit.record(plan := planned(facts))
    warnings += plan.doubts().get(episode.id, [])
    jobs.record_extraction(
        tx, [episode.id], Extraction(method="llm", warnings=warnings[: limits.FACTS_PER_EPISODE])
    )
