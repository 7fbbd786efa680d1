"""Searching the facts that have ended together with those that hold."""

import numpy as np

from graphsvc.contract.episodes import Fact
from graphsvc.contract.queries import SearchQuery
from graphsvc.core.caller import Caller
from graphsvc.core.indexed import indexed, live
from graphsvc.core.one_state import in_one_state
from graphsvc.features.search.cues import Cues, required_by
from graphsvc.features.search.ranking import Ranking
from graphsvc.index.corpus import NO_ROWS
from graphsvc.index.items import WITHDRAWN
from graphsvc.store.reading.search import read_begun_facts


@in_one_state
def search_past_facts(caller: Caller, query: SearchQuery) -> list[Fact]:
    """Equal facts are not folded, since each has its own dates. What was retracted or corrected stays out."""
    view = caller.view(query)
    begun = live(view, required_by(query), denials=False)._replace(ending_after=WITHDRAWN)
    corpus = indexed(caller, view).corpus("facts", begun)
    ranking = Ranking(corpus, Cues(query.query, view.as_of, caller.memory.embedder), query.limit)
    rows = np.concatenate([NO_ROWS, *corpus.sharing(corpus.column("key", ranking.best()).tolist())])
    best = corpus.best(rows, ranking.scores(rows), query.limit, by="item")
    return read_begun_facts(caller.database, view, corpus.texts("id", best))
