"""Weighs the facet, the wording, the facts and the meaning of two claims into one verdict."""

from typing import TYPE_CHECKING

from graphsvc.extraction.comparison.claims import Claim, Verdict
from graphsvc.model.thresholds import Thresholds

if TYPE_CHECKING:
    from graphsvc.extraction.embeddings import Embedder


class Comparer:
    def __init__(self, embedder: "Embedder") -> None:
        self._embedder = embedder

    def compare(self, new: Claim, old: Claim, similarity: float, thresholds: Thresholds) -> Verdict | None:
        if new.text == old.text:
            return Verdict("duplicate", similarity)
        if (new.facet and new.facet == old.facet) or similarity > thresholds.similar:
            return Verdict("related", similarity)
        return None
