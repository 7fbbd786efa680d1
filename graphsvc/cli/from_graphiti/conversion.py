"""Turning one of Graphiti's groups into the lines of an export. docs/guides/graphiti.md has the mapping."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import IO, Any, get_args
from uuid import NAMESPACE_URL, uuid5

from graphsvc.cli.from_graphiti.ending import end_by_the_rules
from graphsvc.cli.from_graphiti.group_lines import GroupLines, PlacedFact
from graphsvc.cli.from_graphiti.report import GroupReport
from graphsvc.contract import export
from graphsvc.contract.episodes import Extraction
from graphsvc.contract.groups import Resource
from graphsvc.contract.writes import Medium
from graphsvc.language.credentials import without_credentials
from graphsvc.model import limits
from graphsvc.model.names import digest, name_key, term, term_key
from graphsvc.model.order import order
from graphsvc.model.times import to_microseconds
from graphsvc.store.whole_groups.graphiti_source import (
    GraphitiSource,
    SourceEdge,
    SourceEntity,
    SourceEpisode,
)

SOURCE_PREFIX = "graphiti:"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Conversion:
    def __init__(
        self, spool: GroupLines, report: GroupReport, resource: Resource, author: str, now: datetime
    ):
        self._spool, self._report, self._resource = spool, report, resource
        self._author, self._now = author, now
        self._single_valued = frozenset(map(term_key, resource.single_valued))
        self._first = now
        self.last_record: datetime | None = None

    def read(self, source: GraphitiSource) -> None:
        group, report = self._report.source_group, self._report
        for episode in source.episodes(group):
            report.read["episodes"] += 1
            self._add_episode(episode)
        for entity in source.entities(group):
            report.read["entities"] += 1
            self._add_entity(entity)
        for edge in source.edges(group):
            report.read["edges"] += 1
            self._add_edge(edge)
        for community in source.community_ids(group):
            report.note("community", community)
        end_by_the_rules(self._spool, self._single_valued, report)

    def write(self, file: IO[bytes]) -> None:
        counts: Counter[str] = Counter()
        for line in self._lines():
            counts[line.record] += 1
            file.write(export.encoded(line))
        file.write(export.encoded(export.EndLine(counts=counts)))
        self._report.placed = {
            "episodes": counts["episode"],
            "entities": counts["entity"],
            "facts": counts["fact"],
        }

    def _lines(self) -> Iterator[export.ExportLine]:
        yield export.GroupLine(
            version=export.VERSION,
            group_id=self._report.group_id,
            known_at=self.last_record or self._first,
            created_at=self._first,
            recorded_at=self._first,
            resource=self._resource,
        )
        yield from self._spool.entities()
        for episode, facts in self._spool.episodes():
            yield self._completed(episode, facts)
            yield from facts
        yield from self._spool.supersedes()

    def _completed(self, episode: export.EpisodeLine, facts: list[export.FactLine]) -> export.EpisodeLine:
        previous = episode.previous_episodes + self._spool.previous(episode.id)
        changes: dict[str, Any] = {"previous_episodes": previous}
        if not episode.content.strip():
            self._report.note("no_content", episode.metadata.get("graphiti_uuid", episode.id))
            changes["content"] = "\n".join(fact.fact for fact in facts) or episode.name or "(no text)"
        return episode.model_copy(update=changes)

    def _add_episode(self, episode: SourceEpisode) -> None:
        uuid, id = episode.uuid, self._kept_id("episode", episode.uuid)
        recorded = self._record_time(episode.created_at, uuid)
        line = self._episode_line(
            id,
            recorded,
            name=self._name(episode.name, uuid),
            content=self._text(episode.content, uuid),
            source=episode.source if episode.source in get_args(Medium) else "text",
            source_description=self._text(episode.source_description, uuid) or None,
            valid_at=episode.valid_at or recorded,
            tags=sorted(filter(None, {self._name(saga or "", uuid) for saga in episode.sagas})),
            metadata={} if id == uuid else {"graphiti_uuid": uuid},
        )
        self._spool.add_episode(line, uuid)
        self._spool.add_previous(id, episode.previous)

    def _add_entity(self, entity: SourceEntity) -> None:
        uuid, name = entity.uuid, self._name(entity.name, entity.uuid)
        if name is None:
            self._report.note("unplaced_entity", uuid)
            return
        if entity.has_summary:
            self._report.note("summary", uuid)
        if entity.has_attributes:
            self._report.note("entity_attributes", uuid)
        if entity.has_bare_mention:
            self._report.note("bare_mention", uuid)
        labels = sorted(label for label in entity.labels if label.partition("_")[0] != "Entity")
        entity_type = self._term(labels[0], uuid) if labels else None
        recorded = self._record_time(entity.created_at, uuid)
        if twin := self._spool.entity(name):
            self._report.note("merged_entity", uuid)
            merged = {"created_at": min(recorded, twin.created_at), "type": twin.type or entity_type}
            line = twin.model_copy(update=merged)
        else:
            id = self._kept_id("entity", uuid)
            line = export.EntityLine(id=id, name=name, type=entity_type, created_at=recorded)
        self._spool.save_entity(line)
        self._spool.add_node(uuid, name, entity_type)

    def _add_edge(self, edge: SourceEdge) -> None:
        """Graphiti keeps one edge for all the episodes that state it. Here each of them owns a fact."""
        uuid, predicate = edge.uuid, self._term(edge.name, edge.uuid)
        subject, target = self._spool.node(edge.subject), self._spool.node(edge.object)
        if not (subject and predicate and target):
            self._report.note("unplaced_edge", uuid)
            return
        if edge.has_attributes:
            self._report.note("edge_attributes", uuid)
        words = (
            self._text(edge.fact, uuid).strip() or f"{subject[0]} {predicate.replace('_', ' ')} {target[0]}"
        )
        recorded, end = self._record_time(edge.created_at, uuid), self._end(edge)
        end_known = self._record_time(edge.expired_at, uuid) if edge.expired_at else recorded
        entities = {"subject": subject[2].name, "object": target[2].name}
        slot = [name_key(subject[0]), term_key(predicate)]
        slot += [] if slot[1] in self._single_valued else [name_key(target[0])]
        id = self._kept_id("edge", uuid)
        for number, (episode, position) in enumerate(self._stating(edge, id, words, recorded)):
            created = max(recorded, episode.created_at)
            history = (
                [export.FactBelief(known_at=created, **entities)] if end_known > created or not end else []
            )
            if end:
                known = max(created, end_known)
                history.append(export.FactBelief(known_at=known, invalid_at=end, rule="stated", **entities))
            line = export.FactLine(
                id=self._derived_id("fact", id, episode.id) if number else id,
                episode_id=episode.id,
                subject=subject[0],
                predicate=predicate,
                object=target[0],
                subject_type=subject[1],
                object_type=target[1],
                fact=words,
                weight=1,
                valid_at=edge.valid_at or min(episode.valid_at, end or episode.valid_at),
                dated=edge.valid_at is not None,
                stated_end=end,
                created_at=created,
                history=history,
            )
            turn = order(to_microseconds(line.valid_at), episode.turn.text(), line.id, position)
            self._spool.add_fact(PlacedFact(line, turn, uuid), digest(*slot))
        for entity in (subject[2], target[2]):
            if entity.created_at > recorded:
                self._spool.save_entity(entity.model_copy(update={"created_at": recorded}))

    def _end(self, edge: SourceEdge) -> datetime | None:
        """An edge that expired with no date of its own stopped holding when that was learnt."""
        end = edge.invalid_at or edge.expired_at
        if end and edge.valid_at and end < edge.valid_at:
            self._report.note("ends_before_start", edge.uuid)
            return edge.valid_at
        return end

    def _stating(
        self, edge: SourceEdge, id: str, words: str, recorded: datetime
    ) -> Iterator[tuple[export.EpisodeLine, int]]:
        """The episodes that get a fact for this edge, each with that fact's position in it."""
        found = list(filter(None, map(self._spool.episode, dict.fromkeys(edge.episodes))))
        for episode, facts in found:
            if facts < limits.FACTS_PER_EPISODE:
                yield episode, facts
            else:
                kept = {"valid_at": episode.valid_at, "source_id": episode.source_id}
                at = max(recorded, episode.created_at)
                yield self._own_episode(edge, id, words, at, previous_episodes=[episode.id], **kept), 0
        if not found:
            date = edge.reference_time or edge.valid_at or recorded
            yield self._own_episode(edge, id, words, recorded, valid_at=date), 0

    def _own_episode(
        self, edge: SourceEdge, fact_id: str, words: str, recorded: datetime, **fields: Any
    ) -> export.EpisodeLine:
        self._report.note("own_episode", edge.uuid)
        line = self._episode_line(self._derived_id("episode of", fact_id), recorded, content=words, **fields)
        self._spool.add_episode(line, None)
        return line

    def _episode_line(self, id: str, recorded: datetime, **fields: Any) -> export.EpisodeLine:
        return export.EpisodeLine(
            id=id,
            author=self._author,
            extraction=Extraction(method="given"),
            created_at=recorded,
            chain=id,
            original_id=id,
            turn=export.Turn(submitted_at=recorded),
            line=export.SourceLine(fingerprints=[digest(SOURCE_PREFIX, id)]),
            history=[export.Belief(known_at=recorded)],
            **{"source_id": SOURCE_PREFIX + id} | fields,
        )

    def _kept_id(self, kind: str, uuid: str) -> str:
        if _UUID.fullmatch(uuid) and self._spool.claim(uuid):
            return uuid
        self._report.note("new_id", uuid)
        return self._derived_id(kind, uuid)

    def _derived_id(self, *parts: str) -> str:
        """The same on every run."""
        ids = (str(uuid5(NAMESPACE_URL, digest(self._report.source_group, parts, n))) for n in count())
        return next(filter(self._spool.claim, ids))

    def _record_time(self, time: datetime | None, uuid: str) -> datetime:
        if time is None or time > self._now:
            self._report.note("record_time", uuid)
            time = self._now
        self._first, self.last_record = min(self._first, time), max(self.last_record or time, time)
        return time

    def _text(self, text: str, uuid: str) -> str:
        if (safe := without_credentials(text)) != text:
            self._report.note("redacted", uuid)
        return safe

    def _name(self, text: str, uuid: str) -> str | None:
        return self._fitted(self._text(text, uuid).strip(), uuid)

    def _term(self, spelling: str, uuid: str) -> str | None:
        return term(self._fitted(term(spelling), uuid) or "") or None

    def _fitted(self, name: str, uuid: str) -> str | None:
        if len(name) > limits.NAME_CHARACTERS:
            self._report.note("shortened", uuid)
        return name[: limits.NAME_CHARACTERS].strip() or None
