"""Exporting a group as JSON Lines, at one record time and in flat memory."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from graphsvc.access.views import View
from graphsvc.contract import export
from graphsvc.contract.errors import Interrupted, Refusal
from graphsvc.contract.export import ExportLine, encoded
from graphsvc.contract.reviews import ReviewQuery
from graphsvc.core.caller import Caller
from graphsvc.core.snapshots import require_still_there, snapshot
from graphsvc.model.reviews import Status, StoredReview
from graphsvc.model.times import OPEN, Instant, end_time, from_microseconds, to_microseconds
from graphsvc.store.reviews import list_reviews, review_order
from graphsvc.store.whole_groups import snapshots as stored

_REVIEWS_AT_ONCE = 50
_CHUNK_BYTES = 256 * 1024
# The author's attributes and key, and a promotion's vectors, belong to this server.
_PRIVATE = ("principal", "embeddings")


def export_group(caller: Caller, group_name: str) -> Iterator[bytes]:
    """Refuses at once. A failure after that takes the place of the end line."""
    caller.group(group_name)
    return _ending_on_failure(export_chunks(caller, group_name))


def export_chunks(caller: Caller, group_name: str) -> Iterator[bytes]:
    return Export(caller, group_name).chunks()


def _ending_on_failure(chunks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from chunks
    except Refusal as refusal:
        yield encoded(export.ErrorLine(code=refusal.code, detail=refusal.detail))


class Export:
    known: Instant  # the record time that it shows, once it has begun

    def __init__(self, caller: Caller, group_name: str, until: Instant = OPEN) -> None:
        self._caller, self._group_name, self._until = caller, group_name, until
        self.counts: Counter[str] = Counter()

    def chunks(self) -> Iterator[bytes]:
        with TemporaryFile() as waiting:
            yield from self._chunks(waiting)

    def _chunks(self, waiting: IO[bytes]) -> Iterator[bytes]:
        with snapshot(self._caller, self._group_name, self._until) as view:
            self.known = to_microseconds(view.known_at)
            # Settling a review drops its proposal, so these cannot be read afterwards.
            waiting.writelines(map(self._encoded, self._review_pages(view, "pending")))
        for page in self._pages(view):
            require_still_there(self._caller, view)
            yield self._encoded(page)
        waiting.seek(0)
        yield from iter(partial(waiting.read, _CHUNK_BYTES), b"")
        require_still_there(self._caller, view)
        if stored.erased_since(self._caller.database, view):
            raise Interrupted("An episode was erased while the group was being read. Export it again.")
        yield encoded(export.EndLine(counts=self.counts))

    def _encoded(self, lines: Sequence[ExportLine]) -> bytes:
        self.counts.update(line.record for line in lines)
        return b"".join(map(encoded, lines))

    def _pages(self, view: View) -> Iterator[Sequence[ExportLine]]:
        yield [_group_line(view), *_alias_lines(view)]
        yield from stored.entity_pages(self._caller.database, view)
        for records in stored.episode_pages(self._caller.database, view):
            yield [line for record in records for line in record.lines()]
        yield from self._review_pages(view, "settled")
        yield from self._review_pages(view, "outdated")

    def _review_pages(self, view: View, status: Status) -> Iterator[Sequence[ExportLine]]:
        caller, known, after = self._caller, to_microseconds(view.known_at), ""
        reviewed = [group.id for group in view.groups if caller.may("review", group)]
        query = ReviewQuery(status=status, limit=_REVIEWS_AT_ONCE)
        # A batch of findings is dated a little past its record time, to keep its order.
        every = view if known == self._until else caller.view_of(list(view.groups))
        read = partial(list_reviews, caller.database, every, query, author=caller.principal.id)
        while reviews := read(reviewed=reviewed, after=after):
            after = review_order(reviews[-1])
            yield [_review_line(r) for r in reviews if r.decided is None or r.decided <= known]


def _group_line(view: View) -> export.GroupLine:
    [group] = view.groups
    return export.GroupLine(
        version=export.VERSION,
        group_id=group.public_id,
        known_at=view.known_at,
        owner=group.owner,
        created_at=view.known_at if group.created is None else from_microseconds(group.created),
        recorded_at=view.known_at if group.saved is None else from_microseconds(group.saved),
        resource=group.resource,
    )


def _alias_lines(view: View) -> list[export.AliasLine]:
    known = to_microseconds(view.known_at)
    return [
        export.AliasLine(
            name=alias.name,
            alias=alias.alias,
            created_at=from_microseconds(alias.known_from),
            removed_at=end_time(alias.known_to if alias.known_to <= known else OPEN),
        )
        for alias in sorted(view.groups[0].recorded_aliases, key=lambda a: (a.known_from, a.alias))
        if alias.known_from <= known
    ]


def _review_line(review: StoredReview) -> export.ReviewLine:
    return export.ReviewLine.model_validate(
        {name: value for name, value in vars(review).items() if name in export.ReviewLine.model_fields}
        | {
            "created_at": from_microseconds(review.submitted),
            "decided_at": None if review.decided is None else from_microseconds(review.decided),
            "proposal": {name: value for name, value in review.proposal.items() if name not in _PRIVATE},
        }
    )
