"""What a write would record, worked out before anything is written."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from graphsvc.contract.episodes import Episode
from graphsvc.core.writing.namesakes import Namesakes
from graphsvc.model.ends import NO_END, episode_ends
from graphsvc.model.times import EARLIEST, OPEN, Instant
from graphsvc.model.versions import FactVersion, Version
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing import versions as stored
from graphsvc.store.writing.new_items import EpisodeFacts, NewEpisode
from graphsvc.store.writing.spans import AffectedFact


class Plan:
    """Its look-ups answer as if it were recorded, so that a line of a source can build on earlier ones."""

    def __init__(self, tx: GroupTransaction, *, reconsidered: Iterable[AffectedFact] = ()) -> None:
        self.tx = tx
        self.episodes: dict[str, NewEpisode] = {}
        self.late_facts: list[tuple[Version, EpisodeFacts]] = []  # of episodes that are stored
        self.emptied: set[str] = set()  # those of them whose stored facts give way
        self.withdrawn: dict[str, Version] = {}  # retracted, or corrected
        self.joined: dict[str, str] = {}  # from a chain to the one that takes it in
        self.changed_facts: dict[str, FactVersion] = {}  # each with the chain of its changes
        self.reconsidered = list(reconsidered)  # stored facts whose ends are to be worked out again
        self.outdated_topics: list[str] = []  # of the reviews that it overtakes
        self.is_attested = True  # all of it
        self._new: dict[str, Version] = {}
        self._new_by_chain: dict[str, list[Version]] = defaultdict(list)
        self._changed_chains: set[str] = set()
        self._stored: dict[str, Version] = {}
        self._stored_sources: dict[str, list[Version]] = {}

    def add(self, new: NewEpisode) -> None:
        self.episodes[new.episode.id] = new
        self._new[new.episode.id] = version = new.version(self.tx.at)
        self._new_by_chain[new.place.chain].append(version)
        self._changed_chains.add(new.place.chain)
        self.is_attested &= version.attested
        if new.corrects:
            self._withdraw(new.corrects, corrected_by=version.id)

    def retract(self, versions: Iterable[Version], *, attested: bool) -> None:
        for version in versions:
            if version.id not in self.withdrawn:
                self._withdraw(version, corrected_by=None)
                self.is_attested &= attested

    def join(self, chain: str, into: str) -> None:
        chain, into = self.chain_of(chain), self.chain_of(into)
        if chain != into:
            self.joined = {old: into if new == chain else new for old, new in self.joined.items()}
            self.joined[chain] = into
            self._changed_chains.add(into)

    def chain_of(self, chain: str) -> str:
        return self.joined.get(chain, chain)

    def new_versions(self) -> list[Version]:
        return list(map(self._as_planned, self._new.values()))

    def new_facts(self) -> list[EpisodeFacts]:
        """Each bare name with the key that it stands for. Ask only once the plan is filled."""
        return list(map(self.namesakes.bound, self._written_facts()))

    def doubts(self) -> dict[str, list[str]]:
        """About who is meant, by episode."""
        return {batch.episode.id: self.namesakes.doubts(batch) for batch in self._written_facts()}

    @cached_property
    def namesakes(self) -> Namesakes:
        return Namesakes(self.tx, (fact.statement for batch in self._written_facts() for fact in batch.facts))

    def _written_facts(self) -> list[EpisodeFacts]:
        batches = [new.episode_facts for new in self.episodes.values()] + [
            late for _, late in self.late_facts
        ]
        return [batch for batch in batches if batch.facts]

    def version(self, episode_id: str) -> Version | None:
        if episode_id not in self._new and episode_id not in self._stored:
            self._stored |= stored.versions_by_id(self.tx, self.tx.view, [episode_id])
        found = self._new.get(episode_id) or self._stored.get(episode_id)
        return found and self.current(found)

    def episode(self, episode_id: str) -> Episode:
        """The content and labels of one that is known to be there."""
        if new := self.episodes.get(episode_id):
            return new.episode
        return episodes_with_facts(self.tx, self.tx.view, [episode_id])[episode_id][0]

    def current(self, version: Version) -> Version:
        """With the chain, the standing and the end that the plan gives it."""
        chain = self.chain_of(version.place.chain)
        if chain not in self._changed_chains:
            return version
        return next(each for each in self.chain(chain) if each.id == version.id)

    def source(self, source_id: str) -> list[Version]:
        """Oldest record first. Ask `current` for the end of one."""
        if source_id not in self._stored_sources:
            self._stored_sources[source_id] = stored.versions_in_sources(self.tx, self.tx.view, [source_id])
        new = (version for version in self._new.values() if version.source_id == source_id)
        return list(map(self._as_planned, [*self._stored_sources[source_id], *new]))

    def chain(self, chain: str, ending_from: Instant = EARLIEST) -> list[Version]:
        """In the chain's order."""
        if chain not in self._changed_chains:
            return stored.versions_in_chain(self.tx, chain, ending_from)
        parts = [chain, *(old for old, new in self.joined.items() if new == chain)]
        versions = stored.versions_in_chains(self.tx, self.tx.view, parts)
        versions += [version for part in parts for version in self._new_by_chain[part]]
        versions = sorted(map(self._as_planned, versions), key=lambda version: version.order)
        ends = episode_ends(version.span for version in versions if version.standing)
        ended = (replace(version, end=ends.get(version.id, NO_END)) for version in versions)
        return [v for v in ended if (v.end.at if v.standing else v.start) >= ending_from]

    def fact(self, fact_id: str) -> tuple[FactVersion, Instant] | None:
        """A stored fact, and when its first change starts."""
        if (found := stored.fact_version(self.tx, fact_id)) is None:
            return None
        fact = self.changed_facts.get(fact_id, found[0])
        if fact.chain not in self._changed_chains:
            return found
        return fact, next((v.start for v in self.chain(fact.chain) if v.standing), OPEN)

    def facts_of(self, episode_id: str) -> list[FactVersion]:
        if new := self.episodes.get(episode_id):
            return new.fact_versions()
        return [self.changed_facts.get(f.id, f) for f in stored.fact_versions_of(self.tx, episode_id)]

    def _withdraw(self, version: Version, corrected_by: str | None) -> None:
        self.withdrawn[version.id] = replace(version, withdrawn=self.tx.at, corrected_by=corrected_by)
        self._changed_chains.add(self.chain_of(version.place.chain))

    def _as_planned(self, version: Version) -> Version:
        version = self.withdrawn.get(version.id, version)
        chain = self.joined.get(version.place.chain)
        return replace(version, place=replace(version.place, chain=chain)) if chain else version
