"""Facts cut down to what a pass over a whole group needs."""

from typing import NamedTuple

from graphsvc.model.times import Instant


class Edge(NamedTuple):
    """Edges sort oldest first. Each name is its entity's own, so equal names mean one entity."""

    order: str
    id: str
    subject: str
    predicate: str  # its `term_key`
    object: str
    denial: bool
    start: Instant
    has_end: bool
    episode_id: str
    subject_type: str | None
    object_type: str | None

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.subject, self.predicate, self.object
