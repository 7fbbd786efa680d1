"""Turning a submission into the episode that it would be, with what it inherits from an older one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from graphsvc.contract.capture import AUTO_CAPTURE
from graphsvc.contract.episodes import Episode
from graphsvc.contract.errors import NotFound
from graphsvc.contract.export import EpisodeLine, FactLine
from graphsvc.contract.writes import IN_PART, Action, Link, Statement, Write
from graphsvc.core.writing import placement
from graphsvc.core.writing.extraction import Extracted
from graphsvc.core.writing.placement import Target
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.submission import Submission
from graphsvc.model.names import digest, repositories, term_key, text_key
from graphsvc.model.times import Instant, from_microseconds
from graphsvc.model.versions import Line, Place, Version, new_id
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.writing.new_items import NewEpisode, NewFact
from graphsvc.store.writing.versions import versions_by_id

_EDITED = "Its source was imported again with this line changed."


def exact_digest(write: Write, facet: str | None, source_id: str | None) -> str:
    """The SHA-256 that exact duplicates share: text, facet, source and given facts."""
    facts = sorted(map(_statement_digest, write.facts or []))
    return digest(write.text.strip(), facet and text_key(facet), source_id, facts)


def captured_digest(text: str, tags: Iterable[str]) -> str:
    """Equal for like words in one repository, whatever their conversation, date, case or spacing."""
    return digest(AUTO_CAPTURE, text_key(text).rstrip(".!"), *sorted(repositories(tags)))


def digest_as_written(episode: EpisodeLine, facts: list[FactLine]) -> str:
    """The digest of the write that an exported or promoted episode came from."""
    is_from_chat = episode.source == "message" and AUTO_CAPTURE in episode.tags
    if is_from_chat and not (episode.action or episode.attested_by):
        return captured_digest(episode.content, episode.tags)
    given = [fact.statement() for fact in facts] if episode.extraction.method == "given" else None
    write = Write.model_construct(content=episode.content, facts=given)
    return exact_digest(write, episode.facet, episode.source_id)


def _statement_digest(s: Statement) -> str:
    names = text_key(s.subject), term_key(s.predicate), text_key(s.object)
    keys = [s.subject_key, s.object_key] if s.subject_key or s.object_key else []
    return digest(*names, s.valid_at, s.invalid_at, float(s.weight), *keys)


@dataclass(frozen=True)
class Proposal:
    """A submission, read against the group under its lock, and against what is planned before it."""

    plan: Plan
    submission: Submission

    @property
    def tx(self) -> GroupTransaction:
        return self.plan.tx

    @property
    def write(self) -> Write:
        return self.submission.write

    @cached_property
    def target(self) -> Target | None:
        if self.submission.corrects:
            return Target(self.plan.current(self.submission.corrects))
        if self.submission.beside:
            return Target(self.submission.beside)
        return placement.find_target(self.plan, self.write) if self.write.replaces else None

    @property
    def corrected(self) -> Version | None:
        is_correction = self.submission.corrects or self.write.action == "update"
        return self.target.version if self.target and is_correction else None

    @property
    def action(self) -> Action | None:
        if beside := self.submission.beside:
            return "precede" if self.start < beside.start else "supersede"
        return self.write.action

    @property
    def type(self) -> str | None:
        return self.write.type or (self.target.version.type if self.target else None)

    @property
    def facet(self) -> str | None:
        return self.write.facet or (self.target.version.facet if self.target else None)

    @property
    def source_id(self) -> str | None:
        return self.write.source_id or (self.corrected.source_id if self.corrected else None)

    @property
    def labels(self) -> dict[str, Any]:
        """A change inherits tags, and a correction all of these. An edited line says all that it has."""
        names = ("name", "tags", "metadata", "source", "source_description")
        labels = {name: getattr(self.write, name) for name in names}
        if self.target and self.write.replaces and not self.submission.corrects:
            inherited = names if self.corrected else ("tags",)
            given = {name for name in self.write.model_fields_set if getattr(self.write, name) is not None}
            old = self.plan.episode(self.target.version.id)
            labels |= {name: getattr(old, name) for name in inherited if name not in given}
        return labels | {"tags": list(dict.fromkeys(labels["tags"]))}

    @property
    def start(self) -> Instant:
        return placement.start_of(self.submission, self.corrected, self.tx.at)

    @cached_property
    def digest(self) -> str:
        return exact_digest(self.write, self.facet, self.source_id)

    def assemble(self, extracted: Extracted) -> NewEpisode:
        """Refuses a write that has no place."""
        episode_id = new_id()
        place = self.place(episode_id)
        statements = extracted.stored
        chains = placement.inherited_chains(
            self.plan, self.corrected.id if self.corrected else None, statements
        )
        facts = list(map(NewFact, statements, extracted.fact_embeddings, chains))
        episode = self._episode(episode_id, extracted)
        return NewEpisode(
            episode,
            place,
            self._line(),
            self.digest,
            extracted.embedding,
            extracted.passages,
            facts,
            self.corrected,
        )

    def place(self, episode_id: str) -> Place:
        if self.corrected and self.submission.corrects:
            return placement.place_corrected_line(self.plan, self.submission, self.corrected, self.start)
        if self.corrected:
            return placement.place_correction(self.plan, self.corrected, self.start)
        own = placement.place_new(self.submission, episode_id, self.tx.at)
        return (
            placement.place_beside(self.plan, self.action, self.target, own, self.start)
            if self.target
            else own
        )

    def _line(self) -> Line:
        own = Line((self.write.digest(),), self.write.name, imported=self.submission.line > 0)
        if not self.corrected or self.submission.corrects:
            return own
        # A correction goes on answering to the line as it was imported.
        old = self.corrected.line
        return Line(old.digests + own.digests, old.name or own.name, old.imported or own.imported)

    def _links(self) -> list[Link]:
        related = [Link(to=self.write.related_to, name="related_to")] if self.write.related_to else []
        links = list(dict.fromkeys([*related, *self.write.links]))
        known = versions_by_id(self.tx, self.tx.view, {link.to for link in links}) if links else {}
        if unknown := [link.to for link in links if link.to not in known]:
            raise NotFound(f"{self.tx.group.public_id} has no episode {unknown[0]} to link to.")
        return links + [
            Link(to=self._opening(id), name=IN_PART) for id in dict.fromkeys(self.write.supersedes_in_part)
        ]

    def _opening(self, source_id: str) -> str:
        """The first episode of a source, among those that hold if any does."""
        standing = [version for version in self.plan.source(source_id) if version.standing]
        if not standing:
            raise NotFound(f"{self.tx.group.public_id} has no episode from {source_id} to supersede in part.")
        return min(standing, key=lambda version: (-version.end.at, version.place.turn)).id

    def _episode(self, episode_id: str, extracted: Extracted) -> Episode:
        write, attestation = self.write, self.submission.attestation
        is_edit = self.submission.corrects is not None
        offset = write.valid_at.utcoffset() if write.valid_at else None
        return Episode(
            id=episode_id,
            group_id=self.tx.group.public_id,
            **self.labels,
            content=write.text,
            type=self.type,
            facet=self.facet,
            source_id=self.source_id,
            author=self.submission.author,
            human_signal=attestation.signal if attestation else None,
            attested_by=attestation.by if attestation else None,
            action="update" if is_edit else self.action,
            old_id=self.target.id if self.target else None,
            reason=_EDITED if is_edit else write.reason,
            links=self._links(),
            valid_at=from_microseconds(self.start),
            utc_offset_minutes=offset // timedelta(minutes=1) if offset else None,
            created_at=self.tx.time,
            previous_episodes=list(dict.fromkeys(write.previous_episodes)),
            context_episodes=[] if extracted.extraction.method == "given" else extracted.context_ids,
            extraction=extracted.extraction,
        )
