"""Claims that nouns make: "the owner of X is Y", "Y, X's owner", "X is a cache", "Acme in Oslo"."""

from collections.abc import Iterator

from graphsvc.extraction.local import entity_types, phrases
from graphsvc.extraction.local.claims import Claim
from graphsvc.extraction.local.lexicon import words
from graphsvc.extraction.local.referents import Entity, Referents
from graphsvc.extraction.local.stance import is_excluded
from graphsvc.extraction.local.syntax import Word
from graphsvc.extraction.local.tokens import Kind

_PROPERTIES = entity_types.ROLES | words("port version url address host timeout region")
_SYNONYMS = {"leader": "led_by", "lead": "led_by", "head": "led_by"}
_PLACE_PREPOSITIONS = ("in", "at", "from", "near")


def noun_claims(noun: Word, referents: Referents) -> Iterator[Claim]:
    if noun.is_name:
        yield from _around_a_name(noun, referents)
    elif name := phrases.name_given_to(noun):
        for each in phrases.listed(name):
            _learn_type(referents.of(each), noun)
            if name.dep != "pobj":
                yield from _attribute(noun, referents.of(each), None, referents)


def equation(left: Word, right: Word, verb: Word, referents: Referents) -> Iterator[Claim]:
    """Both sides of "is" or "became"."""
    left = _one_of(left)
    right = _one_of(right)
    subject, value = referents.of(left), referents.of(right)
    if phrases.is_common(left) and not phrases.name_given_to(left):
        if claims := list(_attribute(left, value, verb, referents)):
            yield from claims
            return
    if phrases.is_common(right) and not phrases.name_given_to(right):
        yield from described(subject, right, verb, referents)
    else:
        yield Claim(subject, "is", value, verb, denies=is_excluded(right))


def described(entity: Entity | None, noun: Word, verb: Word | None, referents: Referents) -> Iterator[Claim]:
    """What follows from the entity's being such a noun."""
    _learn_type(entity, noun)
    owned = list(_attribute(noun, entity, verb, referents))
    yield from owned
    if owned:
        return
    related = [(word, other) for word, other in phrases.prepositions(noun) if phrases.is_noun(other)]
    if kind := referents.named(phrases.spelling(noun), is_named=False):
        yield Claim(
            entity, "is_a" if phrases.is_indefinite(noun) else "is", kind, verb, denies=is_excluded(noun)
        )
    for preposition, first in related:
        predicate = "from" if preposition == "from" else f"{noun.lower}_{preposition}"
        if preposition in ("at", "for") and noun.lower in entity_types.ROLES:
            predicate = "works_at"
        yield from (Claim(entity, predicate, referents.of(other), verb) for other in phrases.listed(first))


def _attribute(noun: Word, value: Entity | None, verb: Word | None, referents: Referents) -> Iterator[Claim]:
    attribute = phrases.description(noun)
    ends = noun.has("former", "previous")
    of = phrases.object_of(noun, "of")
    if of and (noun.has("a", "an") or noun.lower in ("part", "member", "members")):
        relation = f"{noun.lower.replace('members', 'member')}_of"
        yield from (
            Claim(value, relation, referents.of(each), verb, ends=ends) for each in phrases.listed(of)
        )
        return
    for owner in _owners(noun, referents):
        if owner.name.lower() == attribute.rpartition(" ")[0]:
            attribute = noun.lower
        yield Claim(owner, _SYNONYMS.get(attribute, attribute), value, verb, ends=ends)


def _owners(noun: Word, referents: Referents) -> list[Entity]:
    owner = noun.first("poss") or phrases.object_of(noun, "of")
    if not owner and noun.has("the"):
        owner = phrases.object_of(noun, "for", "in", "at")
    if not owner and noun.dep in ("nsubj", "attr"):
        stranded = any(word.lower == "of" and not word.children for word in noun.children)
        owner = next((word for word in noun.head.children if word.lower == "where"), None)
        owner = (
            owner
            or phrases.object_of(noun.head, "of", "in")
            or (noun.head.first("dobj") if stranded else None)
        )
    if owner:
        return [entity for each in phrases.listed(owner) if (entity := referents.of(each))]
    before = phrases.modifiers(noun)
    if names := [word for word in before if word.is_name and not phrases.is_indefinite(noun)]:
        return [referents.named(names[0].token.text)]
    if before and before[-1].dep == "compound" and noun.lower in _PROPERTIES and noun.dep == "nsubj":
        return [referents.named(" ".join(word.token.text for word in before), is_named=False)]
    return []


def _one_of(word: Word) -> Word:
    return (phrases.object_of(word, "of") or word) if word.lower == "one" else word


def _around_a_name(name: Word, referents: Referents) -> Iterator[Claim]:
    entity = referents.of(name)
    if title := next((word for word in reversed(phrases.modifiers(name)) if phrases.is_common(word)), None):
        _learn_type(entity, title)
    if title and (possessor := name.first("poss")):
        yield Claim(referents.of(possessor), title.lower, entity)
    elif (possessor := name.first("poss")) and possessor.is_name:
        yield Claim(referents.of(possessor), "has", entity)
    for other in name.all("appos"):
        if phrases.is_common(other) and not phrases.name_given_to(other) and not is_excluded(other):
            yield from described(entity, other, None, referents)
        elif (
            other.is_name
            and other.previous == ","
            and _is_a_place(name)
            and other not in phrases.listed(name)
        ):
            yield Claim(entity, "located_in", referents.of(other))
    for preposition, other in phrases.prepositions(name):
        if preposition in (*_PLACE_PREPOSITIONS, "of") and other.token.kind is not Kind.NUMBER:
            place = referents.of(other)
            if place and place.is_named:
                yield Claim(entity, "located_in" if preposition == "in" else preposition, place)


def _is_a_place(name: Word) -> bool:
    if name.dep == "appos":
        return _is_a_place(name.head)
    return name.dep == "pobj" and name.head.lower in (*_PLACE_PREPOSITIONS, "of", "to")


def _learn_type(entity: Entity | None, noun: Word) -> None:
    if entity and entity.is_named:
        entity.noun = noun.lower
        entity.type = entity.type or entity_types.of_noun(noun.lower)
