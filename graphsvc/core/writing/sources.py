"""How a source's new lines differ from what is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graphsvc.access.views import View
from graphsvc.core.writing.proposal import exact_digest
from graphsvc.core.writing.submission import Attestation, Submission
from graphsvc.model.names import digest
from graphsvc.model.times import EARLIEST, to_microseconds
from graphsvc.model.versions import Version, root_chain
from graphsvc.store.database import Reader
from graphsvc.store.writing.versions import twins, versions_in_sources


class Identity(NamedTuple):
    """A stored line with this digest is the same line, and one with this name is an older version of it."""

    digest: str
    name: str | None


def _as_written(line: Submission) -> Identity:
    return Identity(line.write.digest(), line.write.name)


@dataclass(frozen=True)
class Source:
    """All the lines of one source. Each line that has no source is one of these by itself."""

    id: str | None
    lines: list[Submission]
    author: str
    attestation: Attestation | None  # for the call as a whole, so it covers retractions too
    identify: Callable[[Submission], Identity] = _as_written

    @property
    def topic(self) -> str:
        return digest("source", self.id, self.author)


@dataclass(frozen=True)
class Difference:
    source: Source
    unchanged: int
    added: list[Submission]
    missing: list[Version]
    twin: Version | None = None  # of a line with no source, which is stored already

    @property
    def withdrawn(self) -> list[Version]:
        """What is retracted or corrected."""
        return [*self.missing, *(line.corrects for line in self.added if line.corrects)]


def differences(reader: Reader, view: View, sources: Sequence[Source]) -> list[Difference]:
    stored = defaultdict(list)
    if ids := [source.id for source in sources if source.id]:
        for version in versions_in_sources(reader, view, ids):
            stored[version.source_id].append(version)
    loose = _loose_differences(reader, view, [source for source in sources if source.id is None])
    return [*loose, *(_difference(source, stored[source.id]) for source in sources if source.id)]


def _difference(source: Source, versions: list[Version]) -> Difference:
    lines = {source.identify(line).digest: line for line in reversed(source.lines)}
    # The last version of each episode speaks for it, unless that one was retracted.
    last = {version.place.original_id: version for version in sorted(versions, key=_newest_last)}
    present = [version for version in last.values() if version.standing or version.corrected_by]
    kept = [version for version in present if not lines.keys().isdisjoint(version.line.digests)]
    kept_ids = {version.id for version in kept}
    kept_chains = {root_chain(version.place.chain) for version in kept}
    kept_digests = {line_digest for version in kept for line_digest in version.line.digests}

    def is_missing(version: Version) -> bool:
        changes_a_kept_line = version.place.change_of and root_chain(version.place.chain) in kept_chains
        survives = version.id in kept_ids or (changes_a_kept_line and not version.line.imported)
        return version.standing and not survives

    missing = defaultdict(list)
    for version in sorted(filter(is_missing, present), key=lambda version: version.place.turn):
        missing[version.line.name].append(version)
    new = sorted((line for key, line in lines.items() if key not in kept_digests), key=lambda line: line.line)
    named = ((line, source.identify(line).name) for line in new)
    added = [_correcting(line, missing[name]) if name else line for line, name in named]
    return Difference(source, len(lines) - len(new), added, [v for same in missing.values() for v in same])


def _correcting(line: Submission, namesakes: list[Version]) -> Submission:
    """Takes what it corrects out of the list. Of several versions, only the one of its date is itself."""
    date = line.write.valid_at if line.write.revises else None
    for at, version in enumerate(namesakes):
        if date is None or version.start == to_microseconds(date):
            return replace(line, corrects=namesakes.pop(at))
    return line


def _newest_last(version: Version) -> tuple[int, bool]:
    return version.recorded, version.corrected_by is None


def _loose_differences(reader: Reader, view: View, sources: list[Source]) -> Iterator[Difference]:
    """A line with no source is skipped if it is stored already, even where it has ended since."""
    writes = [source.lines[0].write for source in sources]
    keys = [
        (exact_digest(w, w.facet, None), to_microseconds(w.valid_at) if w.valid_at else None) for w in writes
    ]
    found = (
        twins(reader, view, [(key, EARLIEST if date is None else date) for key, date in keys]) if keys else []
    )
    seen = set()
    for source, write, key, same in zip(sources, writes, keys, found, strict=True):
        versions = [each.version for each in same if each.version.standing or each.version.corrected_by]
        twin = next((v for v in versions if key[1] in (None, v.start) and not write.replaces), None)
        is_stored = twin is not None
        is_new = not is_stored and (write.replaces or key not in seen)
        seen.add(key)
        yield Difference(source, int(is_stored), source.lines if is_new else [], [], twin)
