"""How a verb becomes a predicate that stays the same across tense and voice."""

import re
from dataclasses import dataclass

from graphsvc.extraction.local.lexicon import words

# A thing has one leader or owner at a time, so the thing is the subject in either voice.
_NAMED_FROM_THE_THING = {
    "lead": "led_by",
    "head": "led_by",
    "own": "owned_by",
    "manage": "managed_by",
    "maintain": "maintained_by",
}
# These happen once, and read oddly in the present.
_EVENTS = words(
    "move die graduate found fix add deploy release launch cause decide choose adopt buy acquire meet marry "
    "visit win go attend finish approve merge upgrade start invent establish join leave rename discover"
)
_IRREGULAR_PAST = {
    "choose": "chose",
    "buy": "bought",
    "meet": "met",
    "win": "won",
    "go": "went",
    "leave": "left",
}
_IRREGULAR_PARTICIPLES = _IRREGULAR_PAST | dict(
    pair.split(":")
    for pair in words(
        "choose:chosen build:built write:written make:made take:taken give:given run:run keep:kept send:sent "
        "put:put set:set hold:held read:read find:found get:got lead:led sell:sold see:seen teach:taught "
        "bring:brought tell:told pay:paid split:split"
    )
)
_SYNONYMS = {
    "works_for": "works_at",
    "employed_at": "works_at",
    "resides_in": "lives_in",
    "based_in": "located_in",
    "situated_in": "located_in",
    "located_at": "located_in",
    "is_in": "located_in",
    "is_from": "from",
    "comes_from": "from",
    "relies_on": "depends_on",
    "depends_upon": "depends_on",
    "married": "married_to",
    "switches_to": "uses",
    "migrates_to": "uses",
}
_ENDINGS = {
    "switches_from": "uses",
    "migrates_from": "uses",
    "migrates_off": "uses",
    "resigns_from": "works_at",
    "retires_from": "works_at",
}
_GROUPS = words("team squad group club committee board band project")


@dataclass(frozen=True)
class Predicate:
    name: str
    swaps_ends: bool = False
    ends: bool = False


def active(verb: str, *rest: str) -> Predicate:
    """For a verb with its particle, object or preposition: ("listen", "on") gives `listens_on`."""
    return _canonical(
        "_".join([_IRREGULAR_PAST.get(verb, participle(verb)) if verb in _EVENTS else _present(verb), *rest])
    )


def passive(state: str, *rest: str) -> Predicate:
    return _canonical("_".join([state, *rest]))


def transitive(verb: str, object_name: str, *, definite: bool) -> Predicate:
    if definite and verb in _NAMED_FROM_THE_THING:
        return Predicate(_NAMED_FROM_THE_THING[verb], swaps_ends=True)
    if verb == "employ" and object_name.istitle():
        return Predicate("works_at", swaps_ends=True)
    if verb in ("join", "rejoin", "leave", "quit"):
        if not _GROUPS.isdisjoint(object_name.lower().split()):
            return Predicate("member_of", ends=verb in ("leave", "quit"))
        if definite and not object_name.rpartition("'s ")[2].islower():
            return Predicate("works_at", ends=verb in ("leave", "quit"))
    return active(verb)


def required(predicate: str, verb: str) -> str:
    """A rule is not yet a practice: "must use" gives `must_use`, not `uses`."""
    first, separator, rest = predicate.partition("_")
    return f"must_{verb}{separator}{rest}" if first == _present(verb) else f"must_be_{predicate}"


def participle(verb: str) -> str:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e")
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]", verb)
    return _IRREGULAR_PARTICIPLES.get(verb, stem + (verb[-1] if doubles else "") + "ed")


def _present(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
    return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def _canonical(name: str) -> Predicate:
    return Predicate(_ENDINGS[name], ends=True) if name in _ENDINGS else Predicate(_SYNONYMS.get(name, name))
