"""Landing copies of another group's sources, at once or when their review is approved.

A copy keeps its original's chain and turn. So the supersedes among copies, and their ties, follow from the
ordinary time rules, in whatever order their sources arrive. A copy's line is named after its original's
first version, so a correction in the origin corrects the copy.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode
from graphsvc.contract.export import EpisodeLine, FactLine
from graphsvc.contract.reviews import Decision
from graphsvc.contract.writes import Link, Statement, Write
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import file_held, require_author_access
from graphsvc.core.reviews.subjects import Apply, register_subject
from graphsvc.core.writing import placement, sources
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.outcomes import Held
from graphsvc.core.writing.path import write_now
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.proposal import digest_as_written
from graphsvc.core.writing.source_offer import SourceOffer
from graphsvc.core.writing.submission import Attestation, Submission, check_write
from graphsvc.language.passages import Passage, passages
from graphsvc.model.names import digest
from graphsvc.model.reviews import StoredReview
from graphsvc.model.versions import Line, Place, Vector, fact_chain, id_for_copy, new_id
from graphsvc.store.passages import Passages, passage_id, to_embed
from graphsvc.store.writing import versions as stored
from graphsvc.store.writing.new_items import NewEpisode, NewFact

_CHANGED = "Its source was promoted again with this episode changed."
_WRITTEN = ("content", "name", "type", "facet", "source_id", "source", "source_description", "valid_at")


class OriginEpisode(BaseModel):
    """A standing episode of the origin. It refers to other episodes by their `original_id`."""

    episode: EpisodeLine
    facts: list[FactLine]

    @cached_property
    def write(self) -> Write:
        fields = {name: getattr(self.episode, name) for name in (*_WRITTEN, "tags", "metadata")}
        return Write.model_construct(**fields, facts=[fact.statement() for fact in self.facts])

    @cached_property
    def fact_chains(self) -> list[str]:
        """Named ahead of any change to the fact, so that one promoted later finds it."""
        return [fact.chain or fact_chain(self.episode.chain, fact.id) for fact in self.facts]

    @cached_property
    def identity(self) -> sources.Identity:
        # An episode never changes, but it can join another chain, and its facts can come late.
        episode = self.episode
        same = digest("copy", episode.id, episode.chain, self.fact_chains, episode.extraction.status)
        return sources.Identity(same, episode.original_id)

    @cached_property
    def cut(self) -> list[Passage]:
        return passages(self.episode.name, self.episode.content)

    def ids(self) -> list[str]:
        return [self.episode.id, *(fact.id for fact in self.facts)]

    def texts(self) -> dict[str, str]:
        """All that needs an embedding, by id."""
        id, content = self.episode.id, self.episode.content
        wordings = {passage_id(id, p.start, p.end): p.wording for p in to_embed(content, self.cut)}
        return {id: content} | wordings | {fact.id: fact.fact for fact in self.facts}


@dataclass(frozen=True)
class Shipment:
    """One source on its way. The promoter counts as its writer, whoever its authors are."""

    source_id: str
    episodes: list[OriginEpisode]
    promoter: str
    attestation: Attestation | None
    together_with: list[str]  # the sources that its links may lead to

    @cached_property
    def source(self) -> sources.Source:
        lines = [
            Submission(original.write, self.promoter, self.attestation, line=number)
            for number, original in enumerate(self.episodes, start=1)
        ]
        return sources.Source(
            self.source_id, lines, self.promoter, self.attestation, lambda line: self.original(line).identity
        )

    def original(self, line: Submission) -> OriginEpisode:
        return self.episodes[line.line - 1]

    def check(self, group: Group) -> None:
        for original in self.episodes:
            check_write(group, original.write)


# The stored embeddings of some episodes, their passages and facts, by id, as far as they can still be had.
Embeddings = Callable[[list[OriginEpisode]], dict[str, Vector]]


class CopiesOffer(SourceOffer):
    def __init__(self, caller: Caller, shipments: Sequence[Shipment], embeddings: Embeddings) -> None:
        super().__init__(caller, [shipment.source for shipment in shipments])
        self._shipments, self._embeddings = shipments, embeddings

    def plan_added(self, plan: Plan) -> None:
        changes = zip(self._shipments, self.differences, strict=True)
        if added := [
            (shipment.original(line), line) for shipment, change in changes for line in change.added
        ]:
            episodes = [original for original, _ in added]
            vectors = _complete(self.caller, episodes, self._embeddings(episodes))
            copier = _Copier(plan, episodes, self._shipments[0].together_with, vectors)
            for original, line in added:
                plan.add(copier.copy(original, line))


class _Copier:
    def __init__(
        self, plan: Plan, episodes: list[OriginEpisode], source_ids: list[str], vectors: dict[str, Vector]
    ) -> None:
        self._plan, self._tx, self._vectors = plan, plan.tx, vectors
        salt, tx = new_id(), plan.tx
        self._new_ids = {id: id_for_copy(id, salt) for original in episodes for id in original.ids()}
        chains = {original.episode.chain for original in episodes if original.episode.change_of}
        earlier = stored.versions_in_sources(tx, tx.view, source_ids)
        earlier += stored.versions_in_chains(tx, tx.view, chains)
        self._copy_of = {version.line.name: version.id for version in earlier if version.standing}
        self._changed_fact = stored.facts_by_chain(tx, chains)
        for original in episodes:
            self._copy_of[original.episode.original_id] = self._new_ids[original.episode.id]
            fact_ids = (self._new_ids[fact.id] for fact in original.facts)
            self._changed_fact |= zip(original.fact_chains, fact_ids, strict=True)

    def copy(self, original: OriginEpisode, line: Submission) -> NewEpisode:
        episode, old = original.episode, line.corrects
        changed = None
        if episode.change_of:
            changed = self._copy_of.get(episode.change_of) or self._changed_fact.get(episode.chain)
        copy = self._episode(original, line, changed)
        if old and old.place.chain != episode.chain:
            self._plan.join(old.place.chain, episode.chain)
        return NewEpisode(
            copy,
            Place(episode.chain, old.place.original_id if old else copy.id, episode.turn.text(), changed),
            Line((original.identity.digest,), original.identity.name, imported=True),
            digest_as_written(episode, original.facts),
            self._vectors[episode.id],
            Passages.of(
                episode.content, original.cut, lambda p: self._vectors[passage_id(episode.id, p.start, p.end)]
            ),
            self._facts(original, line),
            old,
        )

    def _episode(self, original: OriginEpisode, line: Submission, changed: str | None) -> Episode:
        episode, attestation = original.episode, line.attestation
        links = [Link(to=to, name=link.name) for link in episode.links for to in self._copies([link.to])]
        answer: dict[str, str | None]
        if line.corrects:
            answer = {"action": "update", "old_id": line.corrects.id, "reason": _CHANGED}
        elif changed:
            answer = {"action": "precede" if episode.action == "precede" else "supersede", "old_id": changed}
        else:
            is_related = any(link.name == "related_to" for link in links)
            holds = episode.action == "force-new" or (episode.action == "complement" and is_related)
            answer = {} if holds else {"action": None}
        return Episode.model_validate(
            dict(episode)
            | {
                "id": self._new_ids[episode.id],
                "group_id": self._tx.group.public_id,
                "created_at": self._tx.time,
                "promoted_by": line.author,
                # Anyone may attest in a scratch group, so that counts for nothing here.
                "human_signal": attestation and attestation.signal,
                "attested_by": attestation and attestation.by,
                "old_id": None,
                "links": links,
                "previous_episodes": self._copies(episode.previous_episodes),
                "context_episodes": self._copies(episode.context_episodes),
            }
            | answer
        )

    def _copies(self, original_ids: list[str]) -> list[str]:
        return [self._copy_of[id] for id in original_ids if id in self._copy_of]

    def _facts(self, original: OriginEpisode, line: Submission) -> list[NewFact]:
        facts = [
            NewFact(_with_its_keys(fact), self._vectors[fact.id], chain, self._new_ids[fact.id])
            for fact, chain in zip(original.facts, original.fact_chains, strict=True)
        ]
        if line.corrects is None:
            return facts
        # A change that was made here, to one fact of the older copy, goes on ending it.
        inherited = placement.inherited_chains(self._plan, line.corrects.id, [f.statement for f in facts])
        changes = stored.versions_in_chains(self._tx, self._tx.view, filter(None, inherited))
        in_use = {change.place.chain for change in changes if change.standing}
        return [
            replace(fact, chain=chain) if chain in in_use else fact
            for fact, chain in zip(facts, inherited, strict=True)
        ]


def _with_its_keys(fact: FactLine) -> Statement:
    """A bare name goes on meaning whom it meant in the origin."""
    return fact.statement().model_copy(
        update=fact.history[-1].model_dump(include={"subject_key", "object_key"})
    )


def _complete(caller: Caller, episodes: list[OriginEpisode], known: dict[str, Vector]) -> dict[str, Vector]:
    """A review that came through an export has no embeddings."""
    lost = {id: text for original in episodes for id, text in original.texts().items() if id not in known}
    if not lost:
        return known
    return known | dict(zip(lost, caller.memory.embedder.embed(list(lost.values())), strict=True))


def file_shipment(edit: Edit, shipment: Shipment, held: Held, embeddings: Embeddings) -> StoredReview:
    """The review holds all that the source needs, because its origin may be gone by the approval."""
    episodes, topic = shipment.episodes, shipment.source.topic
    writes = [episodes[0].write]
    size = f"{len(episodes)} episode{'s' * (len(episodes) != 1)}"
    summary = f"Promote {shipment.source_id}, {size}: {writes[0].text[:200]}"
    contents = {
        "summary": summary,
        "originals": [original.model_dump(mode="json", exclude_none=True) for original in episodes],
        "together_with": shipment.together_with,
        "embeddings": {
            id: b64encode(vector.astype("<f4").tobytes()).decode()
            for id, vector in embeddings(episodes).items()
        },
    }
    fingerprint = digest(topic, sorted(original.identity.digest for original in episodes))
    return file_held(
        edit, held, writes, subject="promotion", fingerprint=fingerprint, topic=topic, more=contents
    )


def prepare_promotion(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    proposal = review.proposal
    shipment = Shipment(
        proposal["source_id"],
        list(map(OriginEpisode.model_validate, proposal["originals"])),
        review.author,
        Attestation("confirmed", caller.principal.id),
        proposal["together_with"],
    )
    shipment.check(group)
    kept = {id: np.frombuffer(b64decode(text), "<f4") for id, text in proposal.get("embeddings", {}).items()}
    vectors = _complete(caller, shipment.episodes, kept)

    def apply(edit: Edit) -> list[str]:
        require_author_access(edit, review)
        return write_now(edit, CopiesOffer(caller, [shipment], lambda _: vectors))

    return apply


def _waiting_writes(review: StoredReview, limit: int | None) -> tuple[list[dict[str, Any]], int]:
    originals = review.proposal["originals"]
    return [OriginEpisode.model_validate(each).write.as_sent() for each in originals[:limit]], len(originals)


register_subject("promotion", prepare_promotion, writes=_waiting_writes)
