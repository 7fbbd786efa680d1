"""From notes to statements."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from spacy.language import Language
from spacy.tokens import Span, Token

from graphsvc.model import limits
from graphsvc.model.writes import Statement


@dataclass(frozen=True)
class Note:
    text: str
    date: datetime
    author: str
    context: Sequence[str] = ()


@dataclass(frozen=True)
class Reading:
    sentence: str
    statements: list[Statement]


class LocalExtractor:
    def __init__(self, parser: Language) -> None:
        self._parser = parser
        self._lock = threading.Lock()

    def extract(
        self, text: str, *, date: datetime, author: str, context: Sequence[str] = ()
    ) -> list[Statement]:
        readings = self.read(text, date=date, author=author, context=context)
        return [found for reading in readings for found in reading.statements][: limits.FACTS_PER_EPISODE]

    def extract_many(self, notes: Sequence[Note]) -> list[list[Statement]]:
        return [self.extract(note.text, date=note.date, author=note.author) for note in notes]

    def read(self, text: str, *, date: datetime, author: str, context: Sequence[str] = ()) -> list[Reading]:
        with self._lock:
            return [Reading(span.text, list(_statements(span))) for span in self._parser(text).sents]


def _name(noun: Token) -> str:
    parts = [word.text for word in noun.lefts if word.dep_ == "compound"]
    return " ".join([*parts, noun.text])[: limits.NAME_CHARACTERS]


def _statements(sentence: Span) -> Iterator[Statement]:
    for subject in (word for word in sentence if word.dep_ == "nsubj" and word.head.is_alpha):
        verb = subject.head
        for word in sentence:
            direct = word.dep_ in ("dobj", "attr") and word.head == verb
            if (direct or (word.dep_ == "pobj" and word.head.head == verb)) and not word.is_space:
                predicate = verb.text if direct else f"{verb.text} {word.head.text}"
                yield Statement(
                    subject=_name(subject), predicate=predicate, object=_name(word), fact=sentence.text
                )
