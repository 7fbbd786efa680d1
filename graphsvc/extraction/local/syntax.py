"""From tokens to dependency trees. The only module that runs spaCy.

The small model stumbles on long names and identifiers, so it parses a simpler sentence: each name is replaced by
one that it knows, and dates are left out and hung on their verb afterwards.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

from graphsvc.extraction.local.lexicon import FUNCTION_WORDS, PREPOSITIONS, Lexicon
from graphsvc.extraction.local.tokens import Kind, Token

_COMPONENTS = ("tok2vec", "tagger", "parser")
_BATCH_SENTENCES = 64
_KNOWN_NAME = "John"
_PUNCTUATION = frozenset(",.;:!?()-–—'’&")
# A memory zone belongs to the whole vocabulary, so only one may be open.
_ONE_ZONE = threading.Lock()


@dataclass(eq=False)
class Word:
    token: Token
    place: int
    tag: str
    dep: str
    verb: str | None
    """The infinitive, if the word is used as a verb."""
    head: "Word" = field(init=False, repr=False)
    sentence: list["Word"] = field(repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)
    dates: list[str] = field(default_factory=list)

    @property
    def lower(self) -> str:
        return self.token.lower

    @property
    def is_name(self) -> bool:
        return self.token.kind in (Kind.NAME, Kind.LITERAL)

    @property
    def previous(self) -> str:
        return self.sentence[self.place - 1].lower if self.place else ""

    def all(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> "Word | None":
        return next(iter(self.all(*deps)), None)

    def has(self, *spellings: str) -> bool:
        return any(child.lower in spellings for child in self.children)

    def ancestry(self) -> Iterator["Word"]:
        """The word, then each head above it."""
        word = self
        yield word
        while word.head is not word:
            word = word.head
            yield word


class Syntax:
    def __init__(self, parser: Language, lexicon: Lexicon) -> None:
        self._parser = parser
        self._lexicon = lexicon
        self._unused = [name for name in parser.pipe_names if name not in _COMPONENTS]

    def parse(self, sentences: Sequence[list[Token]]) -> Iterator[list[Word]]:
        for start in range(0, len(sentences), _BATCH_SENTENCES):
            batch = sentences[start : start + _BATCH_SENTENCES]
            for tokens, tree in zip(batch, self._parse_batch(batch), strict=True):
                _hang_dates(tokens, tree)
                yield tree

    def _parse_batch(self, batch: Sequence[list[Token]]) -> list[list[Word]]:
        shown = [_shown(tokens) for tokens in batch]
        trees = self._trees([(tokens, _stand_ins(tokens)) for tokens in shown])
        retries = {
            place: (shown[place], spellings)
            for place, tree in enumerate(trees)
            if (spellings := self._with_a_plain_verb(tree))
        }
        for place, tree in zip(retries, self._trees(list(retries.values())), strict=True):
            trees[place] = tree
        return trees

    def _with_a_plain_verb(self, tree: list[Word]) -> list[str] | None:
        """Where the verb was taken for a noun ("Billing stores invoices"), offer one that cannot be."""
        if any(word.dep == "ROOT" and word.verb and word.all("nsubj", "nsubjpass", "expl") for word in tree):
            return None
        for word, following in pairwise(tree[1:]):
            after_a_noun = (
                word.previous not in FUNCTION_WORDS and tree[word.place - 1].token.kind is not Kind.MARK
            )
            if word.lower in FUNCTION_WORDS or not after_a_noun or (tree[0].verb and tree[0].tag != "VBG"):
                continue
            if (
                word.token.kind is Kind.WORD
                and self._lexicon.is_finite_verb(word.lower)
                and following.lower != "of"
            ):
                present, past = (
                    ("depends", "went") if following.lower in PREPOSITIONS else ("requires", "took")
                )
                spellings = _stand_ins([each.token for each in tree])
                spellings[word.place] = present if word.lower.endswith("s") else past
                return spellings
        return None

    def _trees(self, sentences: list[tuple[list[Token], list[str]]]) -> list[list[Word]]:
        # The zone frees every new spelling afterwards; the vocabulary would otherwise grow for ever.
        with _ONE_ZONE, self._parser.memory_zone():
            docs = [
                Doc(self._parser.vocab, spellings, sent_starts=[not place for place in range(len(spellings))])
                for _, spellings in sentences
            ]
            parsed = self._parser.pipe(docs, disable=self._unused)
            return [self._tree(tokens, doc) for (tokens, _), doc in zip(sentences, parsed, strict=True)]

    def _tree(self, tokens: list[Token], doc: Doc) -> list[Word]:
        tree: list[Word] = []
        for token, parsed in zip(tokens, doc, strict=True):
            verb = self._infinitive(token, parsed.tag_)
            tree.append(Word(token, parsed.i, parsed.tag_, parsed.dep_, verb, tree))
        for word, parsed in zip(tree, doc, strict=True):
            word.head = tree[parsed.head.i]
            if word.head is not word:
                word.head.children.append(word)
        return tree

    def _infinitive(self, token: Token, tag: str) -> str | None:
        if not tag.startswith("VB") or token.kind is not Kind.WORD:
            return None
        if token.lower in ("'s", "'re", "'m"):
            return "be"
        prefix, hyphen, word = token.lower.rpartition("-")
        known = self._lexicon.infinitive(word)
        if known and tag in ("VB", "VBP") and word not in ("am", "are"):
            known = word
        return prefix + hyphen + known if known else None


def _shown(tokens: list[Token]) -> list[Token]:
    """The tokens without dates, emoji, and the commas that those leave stranded."""
    shown: list[Token] = []
    for token in tokens:
        if token.kind is Kind.MARK:
            stranded = token.text == "," and (not shown or shown[-1].text == ",")
            if stranded or token.text not in _PUNCTUATION:
                continue
        if token.kind is not Kind.DATE:
            shown.append(token)
    return shown


def _stand_ins(tokens: list[Token]) -> list[str]:
    return [_stand_in(token, place) for place, token in enumerate(tokens)]


def _stand_in(token: Token, place: int) -> str:
    if token.kind in (Kind.NAME, Kind.LITERAL):
        return _KNOWN_NAME
    spelling = token.lower.rpartition("-")[2] or token.lower
    return spelling.capitalize() if place == 0 or spelling == "i" else spelling


def _hang_dates(tokens: list[Token], tree: list[Word]) -> None:
    for date in (token for token in tokens if token.kind is Kind.DATE):
        before = [word for word in tree if word.token.start < date.start]
        after = tree[len(before) :]
        opens_a_clause = not before or before[-1].lower in ("and", "but")
        for neighbour in after[:1] if opens_a_clause else [word for word in before if word.tag != ","][-1:]:
            clause = next(word for word in neighbour.ancestry() if word.verb or word.head is word)
            clause.dates.append(date.text)
