"""The dedup gate: exact duplicates, and live episodes that a write repeats or contradicts."""

from datetime import datetime
from typing import NamedTuple

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.reviews import Candidate
from graphsvc.contract.writes import Statement, Write
from graphsvc.core.gates.answers import workable_answers
from graphsvc.core.gates.neighbours import neighbours
from graphsvc.core.service import Memory
from graphsvc.core.writing.extraction import Extracted
from graphsvc.core.writing.namesakes import Namesakes
from graphsvc.core.writing.outcomes import Held
from graphsvc.core.writing.placement import about_namesakes, parts
from graphsvc.core.writing.proposal import Proposal
from graphsvc.language.comparison import Side, Verdict, compare
from graphsvc.model.names import name_key
from graphsvc.model.times import from_microseconds
from graphsvc.model.versions import Version
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.neighbours import NearEpisode
from graphsvc.store.writing.versions import Twin, twins

_MOST_CANDIDATES = 5
_RELATIONS_FIRST = ("contradicts", "duplicate", "related")


class Obstacle(NamedTuple):
    episode: NearEpisode
    verdict: Verdict
    is_excused: bool = False  # the time rules deal with it


def exact_duplicate(proposal: Proposal) -> Version | None:
    tx, target = proposal.tx, proposal.target
    is_dated = proposal.write.valid_at is not None or proposal.corrected is not None
    [found] = twins(tx, tx.view, [(proposal.digest, proposal.start if is_dated else tx.at)])

    def is_duplicate(twin: Twin) -> bool:
        version = twin.version
        if target and version.old_id != target.id and (proposal.corrected or version.id != target.id):
            # Only a repeat of this very change counts: any other twin would leave the old claim standing.
            return False
        if is_dated:
            return version.start == proposal.start
        return version.start <= tx.at < min(version.end.at, twin.first_fact_cut)

    return next((twin.version for twin in found if twin.version.standing and is_duplicate(twin)), None)


def not_kept(write: Write, stored: Episode) -> list[str]:
    """A warning, if an exact duplicate brought labels that the stored episode lacks."""
    differs = {
        "name": write.name not in (None, stored.name),
        "type": write.type not in (None, stored.type),
        "tags": not set(write.tags) <= set(stored.tags),
        "metadata": stored.metadata | write.metadata != stored.metadata,
        "links": not set(write.links) <= set(stored.links),
    }
    lost = ", ".join(name for name, is_other in differs.items() if is_other)
    fix = f"To change them, send it with action update and old_id {stored.id}."
    return [f"This is stored already, with other labels. Not kept: {lost}. {fix}"] if lost else []


def candidates(memory: Memory, proposal: Proposal, extracted: Extracted) -> list[Candidate]:
    return as_candidates(proposal.tx, obstacles(memory, proposal, extracted))


def obstacles(
    memory: Memory, proposal: Proposal, extracted: Extracted, *, with_news: bool = False
) -> list[Obstacle]:
    """The live episodes in a write's way, the gravest first.

    `with_news` adds those of which it announces a change by ending a fact, though they need no answer.
    """
    tx, group, write = proposal.tx, proposal.tx.group, proposal.write
    date = from_microseconds(proposal.start)
    namesakes = Namesakes(tx, extracted.statements)
    statements = [_with_its_entities(group, namesakes, statement) for statement in extracted.statements]
    claim = Side(write.text, statements, proposal.facet)
    # An author who asks for a review may name the other side.
    named = [write.related_to] if write.action == "review" and write.related_to else []
    near = neighbours(memory, tx, write.text, extracted, proposal.facet, statements, named)
    stored = [(Side(n.content, list(map(_as_statement, n.facts)), n.facet), n.similarity) for n in near]
    blocking = []
    for other, verdict in zip(near, compare(claim, stored, group.resource.dedup), strict=True):
        if other.id in named:
            blocking.append(Obstacle(other, verdict or Verdict("related", other.similarity)))
        elif verdict and not _is_excused(group, other, verdict, statements, date, extracted.context_ids):
            blocking.append(Obstacle(other, verdict))
        elif verdict and verdict.is_news and with_news and _ends_a_fact(group, statements, other):
            blocking.append(Obstacle(other, verdict, is_excused=True))
    blocking.sort(key=lambda b: (b[0].id not in named, _RELATIONS_FIRST.index(b[1].relation), -b[1].strength))
    return blocking[:_MOST_CANDIDATES]


def as_candidates(tx: GroupTransaction, blocking: list[Obstacle]) -> list[Candidate]:
    if not blocking:
        return []
    episodes = episodes_with_facts(tx, tx.view, [other.id for other, *_ in blocking])
    return [
        Candidate(
            **dict(episodes[other.id][0]), similarity=round(other.similarity, 3), relation=verdict.relation
        )
        for other, verdict, _ in blocking
    ]


def judge(proposal: Proposal, found: list[Candidate]) -> Held | None:
    if not found:
        return None
    first = found[0]
    verb = {"duplicate": "repeats", "contradicts": "contradicts", "related": "is close to"}[first.relation]
    return Held(f"This {verb} episode {first.id}", found, workable_answers(proposal, first.id))


def _is_excused(
    group: Group,
    other: NearEpisode,
    verdict: Verdict,
    new: list[Statement],
    date: datetime,
    context: list[str],
) -> bool:
    if other.id in context and verdict.relation != "contradicts":
        return True
    if _is_about_a_namesake(new, other.facts):
        return True
    return any(_follow_in_time(group, statement, date, fact) for statement in new for fact in other.facts)


def _ends_a_fact(group: Group, new: list[Statement], other: NearEpisode) -> bool:
    """By a stated end, or as the next object of a single-valued predicate."""
    for old in (fact for fact in other.facts if fact.invalid_at is None):
        held = parts(group, old)
        its_own = (each for each in new if old.subject_key in (None, each.subject_key))
        for statement in (each for each in its_own if parts(group, each)[:2] == held[:2]):
            if parts(group, statement) != held and held[1] in group.single_valued:
                return True
            if (
                parts(group, statement) == held
                and statement.invalid_at
                and statement.invalid_at > old.valid_at
            ):
                return True
    return False


def _is_about_a_namesake(new: list[Statement], old: list[Fact]) -> bool:
    """Whether each shared subject is another one on each side. A new name is bare only if several bear it."""
    ours, theirs = ({(name_key(f.subject), f.subject_key) for f in facts} for facts in (new, old))
    shared = [(key, other) for name, key in ours for same, other in theirs if name == same]
    return bool(shared) and all(other and key != other for key, other in shared)


def _follow_in_time(group: Group, new: Statement, date: datetime, old: Fact) -> bool:
    """Whether the time rules already tell the two apart, so that neither repeats nor disputes the other."""
    (*slot, new_object), (*old_slot, old_object) = parts(group, new), parts(group, old)
    if slot != old_slot or min(new.weight, old.weight) < 0:
        return False
    start = new.start(date)
    if slot[1] in group.single_valued and (
        new_object != old_object or about_namesakes(new, old) or start < old.valid_at
    ):
        return True
    if new_object == old_object and new.invalid_at and not (new.valid_at or old.invalid_at):
        # "We dropped it last week", said after a note of yesterday, ends too early to close that note's fact.
        return not new.invalid_at <= old.valid_at <= date
    if new_object == old_object and (new.invalid_at or old.invalid_at):
        return new.invalid_at != old.invalid_at and (bool(new.invalid_at) or not _holds_at(old, start))
    ends_first = new.invalid_at is not None and new.invalid_at <= old.valid_at
    return ends_first or (old.invalid_at is not None and old.invalid_at <= start)


def _holds_at(fact: Fact, time: datetime) -> bool:
    return fact.valid_at <= time and (fact.invalid_at is None or time < fact.invalid_at)


def _with_its_entities(group: Group, namesakes: Namesakes, statement: Statement) -> Statement:
    names = map(group.aliases.resolve, (statement.subject, statement.object))
    fields = ("subject", "object", "subject_key", "object_key")
    return statement.model_copy(
        update=dict(zip(fields, (*names, *namesakes.keys_of(statement)), strict=True))
    )


def _as_statement(fact: Fact) -> Statement:
    return Statement.model_construct(**fact.model_dump(include=set(Statement.model_fields)))
