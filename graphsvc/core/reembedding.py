"""Moving a database to another embedding model."""

from collections.abc import Callable
from typing import get_args

from graphsvc.language.models.embeddings import Embedder
from graphsvc.language.passages import passages_at
from graphsvc.store.database import Database, Row
from graphsvc.store.migrations import migrate, stored_model
from graphsvc.store.passages import Passages, stored_spans, to_embed
from graphsvc.store.whole_groups.reembedding import Kind, Move

_AT_ONCE = 128


def reembed(database: Database, embedder: Embedder, progress: Callable[[int, int], None]) -> int | None:
    """How many episodes and facts got new vectors; None if the database has this model already."""
    model = stored_model(database) or embedder.identity
    migrate(database, model)
    if model == embedder.identity:
        return None
    move = Move.begin(database, embedder.identity)
    done, total = move.counts()
    progress(done, total)
    while not move.finish():
        for group_id in move.unfinished_groups():
            for kind in get_args(Kind):
                while rows := move.next_texts(group_id, kind, _AT_ONCE):
                    _replace(move, embedder, group_id, kind, rows)
                    done += len(rows)
                    progress(done, total)
            move.finish_group(group_id)
    return done


def _replace(move: Move, embedder: Embedder, group_id: str, kind: Kind, rows: list[Row]) -> None:
    # An episode of the first release may have no passages yet. The service gives it them later.
    cuts = [
        (row, passages_at(row["name"] or None, row["text"], spans))
        for row in rows
        if (spans := stored_spans(row.get("spans")))
    ]
    texts = [row["text"] for row in rows]
    texts += [passage.wording for row, cut in cuts for passage in to_embed(row["text"], cut)]
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    passages = {row["id"]: Passages.of(row["text"], cut, lambda p: vectors[p.wording]) for row, cut in cuts}
    move.save(group_id, kind, rows, vectors, passages)
