"""Join the tokens of a name into one: "Mia Chen", "Postgres 15", "University of Oslo", "Paris, France"."""

from dataclasses import replace

from graphsvc.extraction.local.lexicon import FUNCTION_WORDS, ROLES, STANDING_ORDERS, Lexicon, words
from graphsvc.extraction.local.tokens import Kind, Token

_PARTICLES = words("& de da do dos das del della di du van von der den la le al el bin e y upon")
# After other words, "of" and "for" relate two names: "Mia Chen of Acme".
_NAMED_WITH_OF = words(
    "university institute college school academy faculty department ministry office bank board council "
    "center centre museum library church court house republic kingdom states state union federation "
    "commonwealth league association society order isle gulf bay sea district province battle treaty hall "
    "book medal"
)
_IN_TITLES = words("'s a the of to in on and for with")
_BEFORE_A_PLACE = words("in at from near")
_NOTHING = Token("", 0, 0, Kind.MARK)


def with_whole_names(tokens: list[Token], text: str, lexicon: Lexicon) -> list[Token]:
    tokens = list(tokens)
    first = next((place for place, token in enumerate(tokens) if token.kind not in (Kind.MARK, Kind.DATE)), 0)
    if _is_capital_by_position(tokens[first:], lexicon):
        tokens[first] = replace(tokens[first], kind=Kind.WORD)
    joined: list[Token] = []
    place = 0
    while place < len(tokens):
        token, before = tokens[place], joined[-1].lower if joined else ""
        place += 1
        if token.kind is Kind.NAME:
            while more := _continuation(before, token, tokens[place : place + 8], lexicon):
                place += more
                end = tokens[place - 1].end
                token = Token(text[token.start : end], token.start, end, Kind.NAME)
            token = replace(token, kind=Kind.ROLE) if _is_a_role(token) else token
        joined.append(token)
    return joined


def _is_a_role(name: Token) -> bool:
    *qualifiers, last = name.lower.split()
    return last in ROLES and words("prime vice deputy chief senior tech engineering product").issuperset(
        qualifiers
    )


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
    if word in STANDING_ORDERS:
        return True
    if word.endswith("ed") and len(word) > len("ted"):
        return not (is_subject and tokens[1].kind is Kind.NAME and following != "and")
    return not is_subject and following not in (",", "'s", "who")


def _continuation(before: str, name: Token, ahead: list[Token], lexicon: Lexicon) -> int:
    """How many of the tokens ahead belong to the name so far."""
    first, second, third, *_ = *ahead, _NOTHING, _NOTHING, _NOTHING
    parts = name.lower.split()
    if first.kind is Kind.NAME:
        return 1
    if first.kind is Kind.NUMBER:
        is_plural = second.lower.endswith("s") and not lexicon.is_finite_verb(second.lower)
        return 0 if is_plural and second.lower not in FUNCTION_WORDS else 1
    if first.text == ",":
        return 2 if before in _BEFORE_A_PLACE and _continues_a_place(name, ahead[1:], lexicon) else 0
    is_title = parts[0].partition("'")[0] in FUNCTION_WORDS - {"the", "us"} and name.text[1:2].islower()
    links = (
        first.lower in _PARTICLES
        or (first.lower in ("of", "for") and parts[-1] in _NAMED_WITH_OF)
        or (first.text == "." and len(parts[-1]) == 1)
        or (first.lower in _IN_TITLES and is_title)
    )
    if links and second.kind is Kind.NAME:
        return 2
    return 3 if links and second.lower == "the" and third.kind is Kind.NAME else 0


def _continues_a_place(place: Token, ahead: list[Token], lexicon: Lexicon) -> bool:
    """Not in a list ("in Oslo, Rome and Bern"), nor before a subject ("in Oslo, Ann works")."""
    if not ahead or not all(
        name.text[0].isupper() and name.kind is not Kind.LITERAL for name in (place, ahead[0])
    ):
        return False
    rest = [index for index, token in enumerate(ahead) if token.kind is not Kind.NAME and token.text != ","]
    if not rest or rest[0] == 0:
        return not rest
    before, after, beyond = [*ahead, _NOTHING][rest[0] - 1 : rest[0] + 2]
    if after.lower in ("and", "or"):
        return beyond.kind is not Kind.NAME
    return before.text == "," or not lexicon.is_finite_verb(after.lower)
