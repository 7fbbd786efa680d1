"""How well a text bears on a question, on one scale: by the cross-encoder, else by the embedder."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphsvc.core.service import Memory
from graphsvc.features.search.cues import Cues
from graphsvc.index.corpus import Corpus
from graphsvc.language.terms import terms

# The cross-encoder's cost grows with the length of what it reads.
_LONGEST_QUESTION, _LONGEST_TEXT = 300, 700
# A fit is in the cross-encoder's logits, which run from about -11 to 11.
_SPREAD = 4
# What closeness in meaning and shared words add to a logit, or take from it.
_MEANING, _WORDS, _USUAL = 6, 2, 0.4
# The cross-encoder learnt from questions. To it, any text with the words of "deploy it" will do.
_MEANING_IN_PROMPT = 25
# For what the cross-encoder cannot judge, these give a fit on its scale.
_ALIGNED, _ALIGNED_WORDS, _ALIGNED_ZERO = 45, 0.3, -30.1
_ALONE_MEANING, _ALONE_WORDS, _ILLEGIBLE_WORDS, _ALONE_ZERO = 20, 9, 14, -14.5


def relevance(fit: float) -> float:
    return round(1 / (1 + math.exp(-fit / _SPREAD)), 3)


class Judge:
    def __init__(
        self, memory: Memory, question: str, cues: Cues, corpus: Corpus, patience: float, is_prompt: bool
    ) -> None:
        """It waits `patience` seconds for a reranker that has yet to load."""
        self._question, self._meaning = _ends(question), _MEANING_IN_PROMPT if is_prompt else _MEANING
        self._embedder, reranker = memory.embedder, memory.reranker.get(patience)
        self._reranker = reranker if reranker and reranker.reads(self._question) else None
        absent = f"{memory.reranker.absence}, so words and meaning alone judged relevance."
        self.warnings = [] if reranker else [absent]
        counts = (len(found.rows) for found in corpus.matches(cues.words))
        rarities = [math.log((corpus.count + 2) / (count + 1)) for count in counts]
        self.shares = dict(zip(cues.words, np.divide(rarities, sum(rarities) or 1).tolist(), strict=True))
        self._is_multilingual, self._legibility = memory.settings.languages == "many", cues.legibility
        self.is_slow = self._is_multilingual and not self._reranker

    def coverage(self, text: str) -> float:
        """The share of the question's words that it has, by rarity. One that no note has counts most."""
        own = set(terms(text).words)
        return math.fsum(share for word, share in self.shares.items() if word in own)

    def fit(self, text: str, closeness: float) -> float:
        text = text[-_LONGEST_TEXT:]
        coverage = self.coverage(text)
        if self._reranker and self._reranker.reads(text):
            logit: float = self._reranker.score(self._question, [text]).item()
            return logit + self._meaning * (closeness - _USUAL) + _WORDS * (coverage - _USUAL)
        if self._is_multilingual:
            return _ALIGNED_ZERO + _ALIGNED * (self._alignment(text) + _ALIGNED_WORDS * coverage)
        # Of a script that the embedder does not know, the words are all there is.
        words = _ALONE_WORDS + _ILLEGIBLE_WORDS * (1 - self._legibility)
        return _ALONE_ZERO + _ALONE_MEANING * closeness + words * coverage

    def _alignment(self, text: str) -> float:
        """How near each of the question's tokens comes to one of the text's. Longer vectors say more."""
        asked, own = self._tokens, self._embedder.token_vectors(text)
        if not (len(asked) and len(own)):
            return 0
        lengths = np.linalg.norm(asked, axis=1)
        nearest = (asked @ own.T / np.linalg.norm(own, axis=1)).max(axis=1) / lengths
        return self._legibility * self._embedder.closeness(float(np.average(nearest, weights=lengths**2)))

    @cached_property
    def _tokens(self) -> NDArray[np.float32]:
        return self._embedder.token_vectors(self._question)


def _ends(question: str) -> str:
    """A long prompt mostly says what it wants before what is pasted into it, or after."""
    half = _LONGEST_QUESTION // 2
    return question if len(question) <= _LONGEST_QUESTION else f"{question[:half]} {question[-half:]}"
