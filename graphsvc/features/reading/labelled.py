"""Lists by tag or by metadata. Neo4j has no index for either, so the search index picks the episodes."""

import numpy as np

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode
from graphsvc.contract.queries import EpisodeQuery
from graphsvc.contract.reading import SourceQuery
from graphsvc.core.caller import Caller
from graphsvc.core.indexed import indexed, live
from graphsvc.index import labels
from graphsvc.index.corpus import Corpus
from graphsvc.index.items import WITHDRAWN
from graphsvc.index.selection import Scope
from graphsvc.index.vectors import Rows
from graphsvc.model.times import OPEN, to_microseconds
from graphsvc.store.reading.listing import list_episodes, read_listed, select_episodes


def find_episodes(
    caller: Caller, view: View, query: EpisodeQuery, before: str | None
) -> list[tuple[str, Episode]]:
    """One more than the limit, newest first, each with its position in the list."""
    if not (query.tag or query.metadata):
        return list_episodes(caller.database, view, query, before)
    corpus, rows = _labelled(caller, view, query)
    if before and len(rows):
        rows = rows[corpus.column("order", rows) < before.encode()]
    newest = corpus.best(rows, corpus.column("start", rows), query.limit + 1)
    return read_listed(caller.database, view, query, corpus.texts("id", newest))


def count_episodes(caller: Caller, view: View, query: EpisodeQuery) -> int:
    if not (query.tag or query.metadata):
        return select_episodes(caller.database, view, query).count()
    corpus, rows = _labelled(caller, view, query)
    return len(set(corpus.texts("id", rows)))


def _labelled(caller: Caller, view: View, query: EpisodeQuery) -> tuple[Corpus, Rows]:
    fields = query.model_dump(include={"type", "facet", "source_id", "metadata"})
    scope = live(view, labels.required(tags=query.tag, **fields))
    if query.by_start:
        last_start = to_microseconds(query.until) - 1 if query.until else OPEN
        scope = scope._replace(started_by=last_start, ending_after=WITHDRAWN)
    corpus = indexed(caller, view).corpus("passages", scope)
    rows = corpus.rows()
    if query.since:
        rows = rows[corpus.column("start", rows) >= to_microseconds(query.since)]
    return corpus, rows


def one_tagged_of_each_source(caller: Caller, view: View, query: SourceQuery) -> list[str]:
    """The ids of standing episodes that have the tags."""
    last_start = to_microseconds(query.as_of) if query.as_of else OPEN
    scope = Scope(last_start, WITHDRAWN, labels.required(tags=query.tag))
    corpus = indexed(caller, view).corpus("passages", scope)
    rows = corpus.rows()
    _, firsts = np.unique(corpus.column("source", rows), return_index=True)
    return corpus.texts("id", rows[firsts])
