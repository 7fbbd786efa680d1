"""Episodes and facts that are about to be recorded, and how the time rules will see them."""

from dataclasses import dataclass, field

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode
from graphsvc.contract.writes import Statement
from graphsvc.model.aliases import Aliases
from graphsvc.model.ends import NO_END, End, FactSpan, stated_end
from graphsvc.model.entities import NO_KEYS, Entity, Keys
from graphsvc.model.names import term_key
from graphsvc.model.order import order
from graphsvc.model.times import Instant, to_microseconds
from graphsvc.model.versions import FactVersion, Line, Place, Vector, Version, new_id
from graphsvc.store import index_keys as keys
from graphsvc.store.passages import Passages


@dataclass(frozen=True, slots=True)
class NewFact:
    statement: Statement
    embedding: Vector
    chain: str | None = None
    id: str = field(default_factory=new_id)
    meant: Keys = NO_KEYS  # the keys that its bare names stand for

    def ends(self, aliases: Aliases) -> tuple[Entity, Entity]:
        """The entities that it joins."""
        subject, target = (
            Entity(aliases.resolve(name), key or meant)
            for (name, key), meant in zip(self.statement.ends, self.meant, strict=True)
        )
        return subject, target


@dataclass(frozen=True)
class EpisodeFacts:
    """Facts to record, with what they take from their episode."""

    episode: Episode
    turn: str
    facts: list[NewFact]

    def spans(self, group: Group, episode_end: End = NO_END) -> list[FactSpan]:
        """Each with its stated end, as it is first recorded."""
        spans = []
        for position, fact in enumerate(self.facts):
            s = fact.statement
            start = to_microseconds(s.start(self.episode.valid_at))
            stated = to_microseconds(s.invalid_at) if s.invalid_at else None
            subject, target = fact.ends(group.aliases)
            span = FactSpan(
                id=fact.id,
                episode_id=self.episode.id,
                start=start,
                order=order(start, self.turn, fact.id, position),
                end=stated_end(stated),
                attested=self.episode.attested_by is not None,
                slot=keys.slot_key(group.id, subject, s.predicate),
                triple=keys.triple_key(group.id, subject, s.predicate, target),
                single_valued=term_key(s.predicate) in group.single_valued,
                denial=s.weight < 0,
                stated_end=stated,
                episode_end=episode_end,
                first_change=NO_END,
                chain=fact.chain,
            )
            spans.append(span)
        return spans


@dataclass(frozen=True, slots=True)
class NewEpisode:
    episode: Episode
    place: Place
    line: Line
    digest: str  # equal for exact duplicates
    embedding: Vector
    passages: Passages
    facts: list[NewFact]
    corrects: Version | None = None

    @property
    def episode_facts(self) -> EpisodeFacts:
        return EpisodeFacts(self.episode, self.place.turn, self.facts)

    def version(self, recorded: Instant) -> Version:
        start = to_microseconds(self.episode.valid_at)
        same = ("id", "old_id", "author", "name", "type", "facet", "source_id", "promoted_by")
        return Version(
            **{name: getattr(self.episode, name) for name in same},
            place=self.place,
            line=self.line,
            start=start,
            order=order(start, self.place.turn, self.episode.id),
            end=NO_END,
            recorded=recorded,
            withdrawn=None,
            corrected_by=None,
            attested=self.episode.attested_by is not None,
        )

    def fact_versions(self) -> list[FactVersion]:
        versions = []
        for fact in self.facts:
            s = fact.statement
            parts, start = (s.subject, s.predicate, s.object), to_microseconds(s.start(self.episode.valid_at))
            versions.append(
                FactVersion(fact.id, self.episode.id, *parts, start, fact.chain, s.subject_key, s.object_key)
            )
        return versions
