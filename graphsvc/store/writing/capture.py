"""Counting what a principal has captured, for the limit on bursts."""

import json

from graphsvc.model.order import sortable
from graphsvc.model.times import Instant, parse_time, to_microseconds
from graphsvc.store.groups import GroupTransaction


def count_tagged(tx: GroupTransaction, author: str, tag: str, after: Instant, until: Instant) -> int:
    """The author's episodes with this tag, stored or waiting for review, dated in `(after, until]`."""
    [row] = tx.read(
        """RETURN COUNT {
            MATCH (e:Episodic {group_id: $group}) USING INDEX e:Episodic(group_id, order)
            WHERE e.order >= $low AND e.order < $high AND e.author = $author AND $tag IN e.tags
        } AS stored, COLLECT {
            MATCH (r:Review {group_id: $group, status: 'pending'})
            WHERE r.order > '' AND r.author = $author AND r.subject = 'episode' AND r.proposal CONTAINS $tag
            RETURN r.proposal
        } AS waiting""",
        author=author,
        tag=tag,
        low=sortable(after + 1),
        high=sortable(until + 1),
    )
    writes = (json.loads(proposal)["writes"][0] for proposal in row["waiting"])
    dates = (write["valid_at"] for write in writes if tag in write.get("tags", ()) and "valid_at" in write)
    return int(row["stored"]) + sum(after < to_microseconds(parse_time(date)) <= until for date in dates)
