"""Which entity each noun phrase and pronoun of a note stands for."""

from collections import deque
from dataclasses import dataclass

from graphsvc.extraction.local import entity_types, phrases
from graphsvc.extraction.local.lexicon import words
from graphsvc.extraction.local.syntax import Word
from graphsvc.extraction.local.tokens import Kind
from graphsvc.model.names import name_key

_SPEAKER = words("i me my myself we us our")
_GENDERS = dict.fromkeys(("he", "him", "his"), "he") | dict.fromkeys(("she", "her"), "she")
_THIRD_PERSON = words("it its they them their") | _GENDERS.keys()
_RELATIVE = words("who whom whose which that where")
_VAGUE = words(
    "thing things lot lots way time times bit kind sort type stuff anything anyone people part place fact order "
    "addition example total"
)
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss", "appos", "conj", "oprd", "dative", "ROOT")
_REMEMBERED_MENTIONS = 40


@dataclass(eq=False)
class Entity:
    name: str
    is_named: bool
    type: str | None = None
    noun: str | None = None
    """The common noun that it was described by."""
    gender: str | None = None


@dataclass(frozen=True)
class _Mention:
    entity: Entity
    sentence: int
    is_subject: bool
    is_plural: bool


class Referents:
    """Follows one note, and its context before it, sentence by sentence."""

    def __init__(self) -> None:
        self.speaker: Entity | None = None
        self.topic: Entity | None = None
        self._entities: dict[str, Entity] = {}
        self._mentions: deque[_Mention] = deque(maxlen=_REMEMBERED_MENTIONS)
        self._found: dict[Word, Entity | None] = {}
        self._sentence = 0

    def named(self, name: str, *, is_named: bool = True) -> Entity:
        return self._entities.setdefault(name_key(name), Entity(name, is_named, entity_types.of_name(name)))

    def leave_context(self) -> None:
        """From here on, what was read can be reached by a pronoun and by nothing else."""
        self._entities = {}

    def enter(self, tree: list[Word]) -> None:
        self._sentence += 1
        self._found = {}
        for word in tree:
            if word.dep in _ARGUMENTS and word.lower not in _RELATIVE and (entity := self.of(word)):
                if entity is not self.speaker and word.token.kind is not Kind.NUMBER:
                    is_plural = word.tag == "NNS"
                    self._mentions.append(_Mention(entity, self._sentence, _is_main_subject(word), is_plural))

    def of(self, word: Word) -> Entity | None:
        if word not in self._found:
            self._found[word] = None  # phrases can point at each other
            self._found[word] = self._resolve(word)
        return self._found[word]

    def described_by(self, noun: Word) -> Entity | None:
        """In "Redis is a cache that holds sessions", what is said of the cache is said of Redis."""
        if phrases.is_common(noun):
            if noun.dep == "appos" and noun.head.is_name:
                return self.of(noun.head)
            subject = noun.head.first("nsubj") if noun.dep == "attr" else None
            if subject and (entity := self.of(subject)):
                return entity
        return self.of(noun)

    def last_subject(self) -> Entity | None:
        return next((mention.entity for mention in reversed(self._mentions) if mention.is_subject), None)

    def _resolve(self, word: Word) -> Entity | None:
        if word.token.kind is Kind.WORD:
            if word.lower in _SPEAKER:
                return self.speaker
            if word.lower in _THIRD_PERSON:
                return self._antecedent(word)
            if word.lower in _RELATIVE:
                clause = next((above for above in word.ancestry() if above.dep == "relcl"), None)
                return self.described_by(clause.head) if clause else self._just_before(word)
        if not phrases.is_noun(word):
            return None
        if name := phrases.name_given_to(word):
            return self.of(name)
        return self._common(word) if word.token.kind is Kind.WORD else self._proper(word)

    def _just_before(self, pronoun: Word) -> Entity | None:
        before = [word for word in pronoun.sentence[: pronoun.place] if word.token.kind is not Kind.MARK]
        return self.of(before[-1]) if before and before[-1].is_name else None

    def _proper(self, word: Word) -> Entity:
        name = phrases.spelling(word)
        for known in self._entities.values():
            if known.type == "person" and known.is_named and name in known.name.split():
                return known
        return self.named(name)

    def _common(self, noun: Word) -> Entity | None:
        name = phrases.spelling(noun)
        if name.lower() in _VAGUE:
            return None
        if noun.lower == "port" and (number := name.rpartition(" ")[2]).isdigit():
            port = self.named(number)
            port.type = "port"
            return port
        if name == noun.token.text and noun.has("the", "this", "that") and (known := self._known_as(noun)):
            return known
        possessor = noun.first("poss")
        if (
            possessor
            and possessor.lower != "our"
            and not any(word.is_name for word in phrases.modifiers(noun))
        ):
            owner = self.of(possessor)
            name = f"{owner.name}'s {name}" if owner else name
        return self.named(name, is_named=any(word.is_name for word in phrases.modifiers(noun)))

    def _known_as(self, noun: Word) -> Entity | None:
        """The airport, after "Oslo Airport"; the cache, after "Redis is a cache"."""
        if phrases.object_of(noun, "of") or noun.dep in ("attr", "appos"):
            return None
        for mention in reversed(self._mentions):
            entity = mention.entity
            in_this_note = self._entities.get(name_key(entity.name)) is entity
            longer = entity.name.lower().partition(" of ")[0].split()
            if in_this_note and (
                noun.lower == entity.noun or (longer[-1:] == [noun.lower] and " " in entity.name)
            ):
                return entity
        return None

    def _antecedent(self, pronoun: Word) -> Entity | None:
        subject = None
        if pronoun.dep in ("dobj", "pobj"):
            verb = next((word for word in pronoun.ancestry() if word.verb), pronoun)
            subject = next((self.of(word) for word in verb.all("nsubj", "nsubjpass")), None)
        fitting = [m for m in self._mentions if m.entity is not subject and _agrees(pronoun.lower, m)]
        if not fitting:
            return self.topic if pronoun.lower in ("it", "its") else None
        entity = max(fitting, key=lambda mention: _salience(pronoun.lower, mention)).entity
        if pronoun.lower in _GENDERS:
            entity.type, entity.gender = "person", _GENDERS[pronoun.lower]
        return entity


def _is_main_subject(word: Word) -> bool:
    if word.dep == "poss":
        word = word.head
    return word.dep in ("nsubj", "nsubjpass") and word.head.dep in ("ROOT", "conj", "ccomp")


def _agrees(pronoun: str, mention: _Mention) -> bool:
    entity = mention.entity
    if pronoun in _GENDERS:
        possible = entity.type is None and entity_types.could_be_a_person(entity.name)
        return (entity.type == "person" or possible) and entity.gender in (None, _GENDERS[pronoun])
    if pronoun in ("it", "its"):
        return entity.type != "person" and not mention.is_plural
    return entity.type != "person" and (mention.is_plural or entity.is_named)


def _salience(pronoun: str, mention: _Mention) -> float:
    """Recent beats old, a subject beats the rest, and "she" prefers someone known to be a person."""
    entity = mention.entity
    known_person = pronoun in _GENDERS and entity.type == "person"
    return 2 * mention.sentence + 3 * mention.is_subject + 4 * known_person + entity.is_named
