"""From a passage to sentences of tokens, in which a name, an identifier or a date is one token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from graphsvc.extraction.local import dates
from graphsvc.extraction.local.lexicon import FUNCTION_WORDS, Lexicon, words


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    LITERAL = auto()
    NUMBER = auto()
    DATE = auto()
    MARK = auto()


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    kind: Kind

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'").replace("‘", "'")


_SHORTENED = "Dr|Mr|Mrs|Ms|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|vs|etc|approx|e\\.g|i\\.e"
_CLITIC = r"(?i:n['’]t|['’‘](?:s|re|ve|ll|d|m))\b"
_JOINER = r"(?:[-./:@&+='’]|(?<=\d),(?=\d{3}\b))"
_SPELLINGS = [
    r"`(?P<code>[^`]{1,200})`",
    r"[\"“](?P<quoted>[^\s\"“”]{1,60}?(?: [^\s\"“”]{1,60}?){0,7}?)(?:,?[\"”]|(?=\.[\"”]))",
    r"(?P<address>(?:[a-z][a-z0-9+]{1,15}://|(?<!\w)(?:[~.]{0,2}/|[A-Z]:\\|--)(?=[\w.]))[^\s<>\"]*[\w/*}])",
    rf"(?:[A-Z]\.){{2,}}(?:[A-Z]\b)?|(?:{_SHORTENED})\.(?!\w)|{_CLITIC}",
    rf"(?:[$€£#@]|(?<!\S)[.-])?\w(?:(?!{_CLITIC}){_JOINER}?\w)*(?:\+\+|[#%]|\(\))?",
    r"\S",
]
_TOKEN = re.compile("|".join(_SPELLINGS))
_NUMBER = re.compile(r"[-$€£]?\d[\d,.]*(?:%|st|nd|rd|th)?")
_IDENTIFIER = re.compile(r"[\d_./:@#+=(-]")
_HYPHENATED_WORD = re.compile(
    r"(?i:co|re)-[a-z]+|[\w-]+-(?:based|owned|run|led|born|known|made|built|hosted)"
)
_PARTICLES = words("& de da do dos das del della di du van von der den la le al el bin e y upon")
# After other words, "of" and "for" relate two names: "Mia Chen of Acme".
_NAMED_WITH_OF = words(
    "university institute college school academy faculty department ministry office bank board council center "
    "centre museum library church court house republic kingdom states state union federation commonwealth "
    "league association society order isle gulf bay sea district province battle treaty hall book medal"
)


def sentences(text: str, lexicon: Lexicon) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for token in _tokens(text):
        if sentence and _ends_between(sentence, token):
            yield _with_whole_names(sentence, text, lexicon)
            sentence = []
        sentence.append(token)
    if sentence:
        yield _with_whole_names(sentence, text, lexicon)


def _tokens(text: str) -> Iterator[Token]:
    position = 0
    while found := _TOKEN.search(text, position):
        if date := dates.PHRASE.match(text, found.start()):
            found, spelling, kind = date, date[0], Kind.DATE
        elif found.lastgroup:
            spelling, kind = found[found.lastgroup], Kind.LITERAL
        else:
            spelling, kind = found[0], _kind(found[0])
        position = found.end()
        yield Token(spelling, found.start(), position, kind)


def _kind(spelling: str) -> Kind:
    if not any(map(str.isalnum, spelling)):
        return Kind.MARK
    if _NUMBER.fullmatch(spelling):
        return Kind.NUMBER
    if spelling == "I" or _HYPHENATED_WORD.fullmatch(spelling) or re.fullmatch(r"[a-z.]+\.", spelling):
        return Kind.WORD
    return Kind.WORD if spelling.islower() and not _IDENTIFIER.search(spelling) else Kind.NAME


def _ends_between(sentence: list[Token], following: Token) -> bool:
    last = sentence[-1]
    if last.end == following.start:
        return False
    if last.text in ('"', "”", ")") and len(sentence) > 1:
        return sentence[-2].text in (".", "!", "?")
    opens_a_sentence = (
        following.text.istitle() and following.lower in FUNCTION_WORDS and len(following.text) > 1
    )
    if last.text == "." and len(sentence) > 1 and re.search(r"^[A-Z]$", sentence[-2].text):
        return opens_a_sentence or not following.text[0].isupper()
    return last.text in (".", "!", "?", ";", "…") or (last.text.endswith(".") and opens_a_sentence)


def _with_whole_names(tokens: list[Token], text: str, lexicon: Lexicon) -> list[Token]:
    first = next((place for place, token in enumerate(tokens) if token.kind not in (Kind.MARK, Kind.DATE)), 0)
    if _is_capital_by_position(tokens[first:], lexicon):
        tokens[first] = replace(tokens[first], kind=Kind.WORD)
    joined, place = [], 0
    while place < len(tokens):
        token = tokens[place]
        if token.kind is Kind.NAME:
            while more := _continuation(tokens[place], tokens[place + 1 : place + 4], lexicon):
                place += more
            token = Token(text[token.start : tokens[place].end], token.start, tokens[place].end, Kind.NAME)
        joined.append(token)
        place += 1
    return joined


def _is_capital_by_position(tokens: list[Token], lexicon: Lexicon) -> bool:
    """Tell "Use Postgres for billing" from "Build uses Postgres"."""
    first, word = tokens[0], tokens[0].lower
    if first.kind is not Kind.NAME or not (first.text.isalpha() and first.text.istitle()):
        return False
    following = next((token.lower for token in tokens[1:] if token.kind not in (Kind.NAME, Kind.NUMBER)), "")
    is_subject = lexicon.is_finite_verb(following) or following in ("and", "no", "also", "now")
    if word in FUNCTION_WORDS:
        return not (word in ("will", "may") and is_subject)
    if lexicon.is_adverb(word):
        return True
    if lexicon.infinitive(word) is None:
        return False
    if word.endswith("ed") and len(word) > len("ted"):
        return not (is_subject and tokens[1].kind is Kind.NAME and following != "and")
    return not is_subject and following != ","


def _continuation(last: Token, ahead: list[Token], lexicon: Lexicon) -> int:
    """How many of the tokens ahead belong to the name that has reached `last`."""
    kinds = [token.kind for token in ahead]
    first, second, *_ = [*(token.lower for token in ahead), "", ""]
    if kinds[:1] == [Kind.NAME]:
        return 1
    if kinds[:1] == [Kind.NUMBER] and last.kind is Kind.NAME:
        counts_something = second.endswith("s") and not lexicon.is_finite_verb(second)
        return 0 if counts_something and second not in FUNCTION_WORDS else 1
    is_initial = first == "." and len(last.text) == 1
    takes_of = first in ("of", "for") and last.lower in _NAMED_WITH_OF
    if kinds[1:2] == [Kind.NAME] and (first in _PARTICLES or takes_of or is_initial):
        return 2
    return 3 if takes_of and second == "the" and kinds[2:] == [Kind.NAME] else 0
