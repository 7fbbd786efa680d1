"""The ends that a plan would move. This only reads, so a gate can judge them before they are written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from graphsvc.core.writing.plan import Plan
from graphsvc.model.ends import (
    NO_END,
    End,
    EpisodeSpan,
    FactSpan,
    Span,
    end_by_episode,
    episode_ends,
    fact_ends,
)
from graphsvc.model.names import term_key
from graphsvc.model.times import EARLIEST, OPEN, Instant
from graphsvc.model.versions import is_fact_chain
from graphsvc.store.writing import spans
from graphsvc.store.writing.spans import AffectedFact, Move


@dataclass(frozen=True)
class Moves:
    episodes: list[Move]
    facts: list[Move]
    # The stored episodes that would end sooner, wholly or in a fact, or be corrected or retracted.
    displaced: list[str]
    displaces_attested: bool


def moves_of(plan: Plan) -> Moves:
    chains = _affected_chains(plan)
    episodes = _episode_spans(plan, chains)
    ends = episode_ends(episodes)
    moved_episodes = _moved(episodes, ends)
    facts = _fact_spans(plan, chains, episodes, {span.id: end for span, end in moved_episodes})
    moved_facts = _moved(facts, fact_ends(facts))
    cut = [span for span, end in moved_episodes + moved_facts if end.at < span.end.at]
    cut += [version.span for version in plan.withdrawn.values()]
    own = {*plan.episodes, *(version.id for version, _ in plan.late_facts)}
    cut = [span for span in cut if span.episode_id not in own]
    displaced = list(dict.fromkeys(span.episode_id for span in cut))
    return Moves(moved_episodes, moved_facts, displaced, any(span.attested for span in cut))


def _affected_chains(plan: Plan) -> dict[str, Instant]:
    """The stored chains to read, each from the earliest instant at which it changes."""
    versions = [v for v in plan.new_versions() if v.place.chain not in plan.episodes]
    changes = [(v.place.chain, v.start) for v in (*versions, *plan.withdrawn.values())]
    changes += [(chain, EARLIEST) for pair in plan.joined.items() for chain in pair]
    # A new fact can inherit changes, of which the first ends it.
    changes += [(f.chain, EARLIEST) for batch in plan.new_facts() for f in batch.facts if f.chain]
    return _earliest(changes)


def _episode_spans(plan: Plan, chains: dict[str, Instant]) -> list[EpisodeSpan]:
    stored = spans.chain_spans(plan.tx, chains) if chains else []
    every = [*stored, *(version.span for version in plan.new_versions())]
    return [replace(span, chain=plan.chain_of(span.chain)) for span in every if span.id not in plan.withdrawn]


def _fact_spans(
    plan: Plan, chains: dict[str, Instant], episodes: list[EpisodeSpan], moved: dict[str, End]
) -> list[FactSpan]:
    """Each fact that the plan can bear on, with what its episode and its changes would then say."""
    tx, new = plan.tx, list(_new_fact_spans(plan))
    affected = plan.reconsidered + [each for each, _ in new]
    changed = {
        *moved,
        *plan.withdrawn,
        *plan.emptied,
        *(fact.episode_id for fact in plan.changed_facts.values()),
    }
    fact_chains = list(filter(is_fact_chain, chains))
    if (ids := list(changed.difference(plan.episodes))) or fact_chains:
        affected += spans.facts_ended_by(tx, ids, fact_chains)
    if not affected:
        return []
    # Facts bear on each other across a single-valued slot, and otherwise only with equal parts.
    single = tx.group.single_valued
    slots = _earliest((f.slot, f.start) for f in affected if term_key(f.predicate) in single)
    triples = _earliest((f.triple, f.start) for f in affected if term_key(f.predicate) not in single)
    first_changes = {span.chain: span for span in sorted(episodes, key=lambda s: s.order, reverse=True)}
    read = {*(span.id for span in episodes), *plan.withdrawn}

    def as_planned(fact: FactSpan) -> FactSpan:
        if fact.episode_id in moved:
            fact = replace(fact, episode_end=end_by_episode(moved[fact.episode_id]))
        chain = plan.changed_facts.get(fact.id, fact).chain
        # A first change that was not read ended before anything that the plan does.
        if chain in chains and (fact.first_change == NO_END or fact.first_change.cause in read):
            first = first_changes.get(chain)
            fact = replace(fact, first_change=End(first.start, "change", first.id) if first else NO_END)
        return fact

    stored = spans.fact_spans(tx, slots, triples)
    every = [fact for fact in stored if fact.episode_id not in plan.emptied] + [span for _, span in new]
    return [as_planned(fact) for fact in every if fact.episode_id not in plan.withdrawn]


def _new_fact_spans(plan: Plan) -> Iterator[tuple[AffectedFact, FactSpan]]:
    stored_ends = {version.id: version.end for version, _ in plan.late_facts}
    for batch in plan.new_facts():
        episode_end = end_by_episode(stored_ends.get(batch.episode.id, NO_END))
        for fact, span in zip(batch.facts, batch.spans(plan.tx.group, episode_end), strict=True):
            yield AffectedFact(span.slot, span.triple, fact.statement.predicate, span.start), span


def _moved(items: Sequence[Span], ends: dict[str, End]) -> list[Move]:
    return [(item, ends[item.id]) for item in items if ends[item.id] != item.end]


def _earliest(instants: Iterable[tuple[str, Instant]]) -> dict[str, Instant]:
    earliest: dict[str, Instant] = {}
    for key, instant in instants:
        earliest[key] = min(instant, earliest.get(key, OPEN))
    return earliest
