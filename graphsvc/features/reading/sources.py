"""Listing a group's sources."""

from graphsvc.contract.errors import Invalid
from graphsvc.contract.reading import SourceQuery, Sources
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import in_one_state
from graphsvc.core.paging import Cursor, page_of
from graphsvc.features.reading.labelled import one_tagged_of_each_source
from graphsvc.store.reading import source_listing as stored


@in_one_state
def list_sources(caller: Caller, group_name: str, query: SourceQuery) -> Sources:
    # The first release's cursors are a bare position.
    is_bare = not (query.cursor or "k").startswith("k")
    cursor = Cursor(position=query.cursor) if is_bare else Cursor.of(query)
    view = caller.view_of([caller.group(group_name)], cursor.moment(query))
    try:
        after = bytes.fromhex(cursor.position or "").decode()
    except ValueError:
        raise Invalid("cursor: pass the next_cursor of an earlier reply, unchanged.") from None
    tagged = one_tagged_of_each_source(caller, view, query) if query.tag else None
    found = stored.list_sources(caller.database, view, query, after, tagged)
    page, following = page_of([(each.source_id.encode().hex(), each) for each in found], query.limit, view)
    return Sources(**echo(view), sources=page, next_cursor=following)
