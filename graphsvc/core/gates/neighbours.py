"""The live episodes that a new one is compared with."""

from collections.abc import Sequence

import numpy as np

from graphsvc.contract.writes import Statement
from graphsvc.core.service import Memory
from graphsvc.core.writing.extraction import Extracted
from graphsvc.index import labels
from graphsvc.index.selection import Scope
from graphsvc.index.vectors import encode
from graphsvc.index.words import WordScores
from graphsvc.language.terms import terms
from graphsvc.model.times import OPEN
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.writing.neighbours import NearEpisode, read_neighbours

# The store keeps those of them whose whole text is nearest: a title, or a cut, moves a passage's vector.
_BY_MEANING = 18
_BY_WORDS = 8


def neighbours(
    memory: Memory,
    tx: GroupTransaction,
    text: str,
    extracted: Extracted,
    facet: str | None = None,
    statements: Sequence[Statement] = (),
    named: Sequence[str] = (),
) -> list[NearEpisode]:
    """Those near in meaning, that share its rarest words, its facet or a fact slot, or that it names."""
    reading = memory.index.read_locked(tx.group.id, tx.stamp)
    corpus = reading.corpus("passages", Scope(OPEN, tx.at))
    codes = [encode(extracted.embedding)]
    if len(extracted.passages.spans) > 1 and extracted.passages.codes is not None:
        codes.append(extracted.passages.codes[0])
    near = np.concatenate([corpus.nearest(code, _BY_MEANING) for code in codes])
    words, identifiers = terms(text)
    matches = corpus.matches(list(dict.fromkeys([*words, *map(labels.identifier, identifiers)])))
    worded = WordScores(corpus, matches).best(_BY_WORDS)
    certain = [*corpus.texts("id", worded), *named]
    found = read_neighbours(tx, extracted.embedding, corpus.texts("id", near), certain, facet, statements)
    return [each._replace(similarity=memory.embedder.closeness(each.similarity)) for each in found]
