"""Claims that verbs make: a subject, and each object or prepositional phrase."""

from collections.abc import Iterator
from dataclasses import replace

from graphsvc.extraction.local import nouns, phrases, predicates
from graphsvc.extraction.local.claims import Claim
from graphsvc.extraction.local.lexicon import words
from graphsvc.extraction.local.predicates import Predicate
from graphsvc.extraction.local.referents import Entity, Referents
from graphsvc.extraction.local.stance import is_excluded
from graphsvc.extraction.local.syntax import Word

_COPULAS = ("be", "become", "remain")
_MEASURES = {"long": "length", "tall": "height", "high": "height", "wide": "width", "old": "age"}
_DURATIONS = words("minutes hour hours day days week weeks month months year years while ages")
_CIRCUMSTANCES = words("after before during since until despite like than because without")
_CHOOSING = words("use choose pick prefer select adopt")
# An order is no fact, but "Use pnpm" records how its author works.
_STANDING_ORDERS = words("use prefer avoid")


def verb_claims(verb: Word, referents: Referents) -> Iterator[Claim]:
    if verb.dep in ("aux", "auxpass", "amod", "compound", "prep"):
        return
    if verb.verb in _COPULAS:
        yield from _equations(verb, referents)
    for subject, excluded in _subjects(verb, referents):
        for claim in _Clause(verb, subject, referents).claims():
            yield replace(claim, denies=True) if excluded else claim


def _subject_word(verb: Word) -> Word | None:
    own = verb.all("nsubj", "nsubjpass")
    if own:
        return own[-1]
    if verb.dep in ("acl", "relcl"):
        return verb.head
    return _subject_word(verb.head) if verb.dep in ("conj", "xcomp", "advcl", "dep") else None


def _subjects(verb: Word, referents: Referents) -> list[tuple[Entity, bool]]:
    """Each subject, and whether the sentence excludes it."""
    word = _subject_word(verb)
    if word is None:
        implied = _implied_subject(verb, referents)
        return [(implied, False)] if implied else []
    if word.dep not in ("nsubj", "nsubjpass") or (word.place < verb.place and verb.head is word):
        found = [(referents.described_by(word), False)]
    else:
        found = [(referents.of(each), is_excluded(each)) for each in phrases.listed(word)]
    return [(entity, excluded) for entity, excluded in found if entity]


def _implied_subject(verb: Word, referents: Referents) -> Entity | None:
    """ "Decided to use X" is about its author, and "Runs on X" about what is under discussion."""
    main = list(verb.ancestry())[-1]
    if not main.verb or main.first("expl"):
        return None
    if main.tag == "VBZ" or phrases.object_of(main, "by"):
        return referents.topic or referents.last_subject()
    if main.tag in ("VB", "VBP") and main.verb not in _STANDING_ORDERS:
        return None
    return referents.speaker


def _equations(verb: Word, referents: Referents) -> Iterator[Claim]:
    subject = _subject_word(verb)
    for complement in verb.all("attr") if subject else []:
        for left in phrases.listed(subject):
            for right in phrases.listed(complement):
                yield from nouns.equation(left, right, verb, referents)


class _Clause:
    def __init__(self, verb: Word, subject: Entity, referents: Referents) -> None:
        self._verb = verb
        self._infinitive = verb.verb or ""
        self._subject = subject
        self._referents = referents
        self._particles = [word.lower for word in verb.all("prt")]

    def claims(self) -> Iterator[Claim]:
        if self._infinitive in _COPULAS:
            yield from self._states()
        elif self._is_passive():
            yield from self._passive()
        elif objects := self._verb.all("dobj"):
            for noun in objects:
                yield from self._transitive(noun)
        else:
            for preposition, noun in self._prepositions():
                yield from self._link(
                    predicates.active(self._infinitive, *self._particles, preposition), noun
                )

    def _is_passive(self) -> bool:
        verb = self._verb
        if verb.all("auxpass", "agent"):
            return True
        bare_participle = verb.tag == "VBN" and not verb.all("aux", "nsubj", "dobj")
        return bare_participle and verb.dep != "ROOT"

    def _states(self) -> Iterator[Claim]:
        for adjective in (each for first in self._verb.all("acomp") for each in phrases.listed(first)):
            related = list(phrases.prepositions(adjective))
            for preposition, noun in related:
                yield from self._link(predicates.passive(adjective.lower, preposition), noun)
            if amount := adjective.first("npadvmod"):
                yield from self._link(Predicate(_MEASURES.get(adjective.lower, adjective.lower)), amount)
            elif not related and self._has_a_plain_subject() and not adjective.all("xcomp", "ccomp"):
                state = Entity(adjective.token.text, is_named=False)
                yield Claim(self._subject, "is", state, self._verb)
        if not self._verb.all("attr", "acomp"):
            for preposition, noun in self._prepositions():
                yield from self._link(predicates.active("be", preposition), noun)

    def _has_a_plain_subject(self) -> bool:
        """ "It was great" is a remark, where "billing is stateless" is a fact."""
        subject = _subject_word(self._verb)
        return subject is not None and phrases.is_noun(subject)

    def _passive(self) -> Iterator[Claim]:
        participle = [self._verb.lower, *self._particles]
        for noun in self._verb.all("oprd", "dobj"):
            yield from self._link(predicates.passive(*participle), noun)
        for preposition, noun in self._prepositions():
            if preposition == "by":
                predicate = predicates.transitive(self._infinitive, self._subject.name, definite=True)
                yield from self._link(replace(predicate, swaps_ends=not predicate.swaps_ends), noun)
            else:
                yield from self._link(predicates.passive(*participle, preposition), noun)

    def _transitive(self, first: Word) -> Iterator[Claim]:
        for noun in phrases.listed(first):
            amount = phrases.object_of(noun, "of")
            if self._infinitive == "have" and phrases.is_common(noun):
                if value := amount or phrases.name_given_to(noun):
                    yield from self._link(Predicate(phrases.description(noun)), value)
                    continue
            thing = self._referents.of(noun)
            if thing:
                yield from self._acts_on(thing, noun)

    def _acts_on(self, thing: Entity, noun: Word) -> Iterator[Claim]:
        verb = self._infinitive
        definite = not phrases.is_indefinite(noun) or (noun.tag != "NNS" and not noun.first("det"))
        direct = predicates.transitive(verb, thing.name, definite=definite)
        if self._particles:
            direct = predicates.active(verb, *self._particles)
        yield self._claim(self._subject, direct, thing, noun)
        for preposition, other in [*self._prepositions(), *phrases.prepositions(noun)]:
            if other.head.head is noun and (preposition == "of" or (noun.is_name and preposition == "in")):
                continue
            if preposition == "over" and verb in _CHOOSING:
                yield from self._link(Predicate("chosen_over"), other, thing)
            elif thing.is_named or not phrases.is_indefinite(noun):
                yield from self._link(predicates.passive(predicates.past(verb), preposition), other, thing)
            else:
                yield from self._link(predicates.active(verb, noun.lower, preposition), other)

    def _prepositions(self) -> Iterator[tuple[str, Word]]:
        for preposition, noun in phrases.prepositions(self._verb):
            how_long = (
                preposition == "for" and noun.lower in _DURATIONS and not self._verb.all("dobj", "auxpass")
            )
            if preposition not in _CIRCUMSTANCES and not how_long:
                yield preposition, noun

    def _link(self, predicate: Predicate, first: Word, subject: Entity | None = None) -> Iterator[Claim]:
        for noun in phrases.listed(first):
            yield self._claim(subject or self._subject, predicate, self._referents.of(noun), noun)

    def _claim(self, subject: Entity, predicate: Predicate, target: Entity | None, noun: Word) -> Claim:
        start, end = (target, subject) if predicate.swaps_ends else (subject, target)
        return Claim(start, predicate.name, end, self._verb, is_excluded(noun), predicate.ends)
