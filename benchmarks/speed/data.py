"""A seeded, made-up company: notes to import, notes to write, and questions to ask."""

# ruff: noqa: SIM905

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any, NamedTuple

SINGLE_VALUED = ["led_by", "lives_in", "hosted_in"]
FIRST_DAY = datetime(2015, 1, 1, tzinfo=UTC)
DAYS = 3650

_FACTS_PER_ENTITY = 5
_NOTES_PER_SOURCE = 8
_SYLLABLES = """al an ar bel bor cal dan del dor el en fal fen gar hal han is jor kal ken lan lin lo mar mel
    mir na nor ol or pa per ran ri ros sal sen sol ta tor ul van ver wen yan zel""".split()
_FIRST_NAMES = """Ada Amir Ana Bo Carla Chen Dara Diego Elif Emma Farah Felix Grace Hana Hugo Ines Ivan Jamal
    Jin Kofi Lara Leo Maya Mei Nadia Noah Olga Omar Priya Rosa Sam Sofia Tariq Uma Vera Yuki""".split()
_AREAS = """billing search checkout identity ledger catalog shipping pricing fraud email metrics backup
    payroll inventory refunds reporting onboarding routing storage scheduling""".split()
_SUFFIXES = {
    "service": ["api", "worker", "gateway", "cache", "proxy", "store"],
    "company": ["Systems", "Labs", "Logistics", "Bank", "Energy", "Media", "Health", "Foods"],
    "city": ["burg", "ford", "haven", "stad", "ville"],
    "tool": ["DB", "MQ", "Flow", "Kit", "Scan"],
}
_SHARES = {"person": 0.4, "service": 0.25, "company": 0.12, "project": 0.1, "tool": 0.07, "city": 0.06}
_ASIDES = """after the outage|because the old contract ran out|to cut costs|for the holiday peak
    |on a trial basis|despite the security review|as the auditors asked|to reduce latency
    |following customer complaints|under the new budget|while the migration lasts|for legal reasons
    |since the reorganisation|with the board's approval|to meet the privacy rules
    |until a replacement is found""".split("|")


class Relation(NamedTuple):
    subject: str
    predicate: str
    object: str
    wordings: tuple[str, str]
    question: str


def _relation(row: str) -> Relation:
    parts, first, second, question = row.strip().split("|")
    subject, predicate, object_kind = parts.split()
    return Relation(subject, predicate, object_kind, (first, second), question)


_RELATIONS = [
    _relation(row)
    for row in """person works_at company|{s} works at {o}|{o} employs {s}|Where does {s} work?
    person lives_in city|{s} lives in {o}|{s} has moved to {o}|Which city does {s} live in?
    person reports_to person|{s} reports to {o}|{o} manages {s}|Who reports to {o}?
    person mentors person|{s} mentors {o}|{s} is coaching {o}|Who is the mentor of {o}?
    person maintains service|{s} maintains {o}|{s} looks after {o}|who maintains {o}
    person prefers tool|{s} prefers {o}|{s} would rather work with {o}|What tools does {s} like?
    person reviewed project|{s} reviewed {o}|{s} signed off the design of {o}|Who reviewed {o}?
    person visited city|{s} visited {o}|{s} gave a talk in {o}|trips to {o}
    service depends_on service|{s} depends on {o}|{s} calls {o} on every request|What breaks if {o} is down?
    service uses tool|{s} uses {o}|{s} keeps its state in {o}|Which services use {o}?
    service hosted_in city|{s} runs in {o}|{s} is hosted in the {o} data centre|where is {s} hosted
    service replaced service|{s} replaced {o}|{s} took over the traffic of {o}|What replaced {o}?
    service alerts person|{s} alerts {o}|{s} pages {o} when it fails|Who gets paged for {s}?
    project led_by person|{s} is led by {o}|{o} leads {s}|Who is in charge of {s}?
    project delivers service|{s} delivers {o}|{s} will rewrite {o}|What is {s} building?
    project funded_by company|{s} is funded by {o}|{o} pays for {s}|Who pays for {s}?
    project blocks project|{s} blocks {o}|{o} is waiting for {s}|Why is {o} late?
    company supplies company|{s} supplies {o}|{o} buys hardware from {s}|suppliers of {o}
    company acquired company|{s} acquired {o}|{s} bought a stake in {o}|Which firms did {s} buy?
    company has_office_in city|{s} has an office in {o}|{s} opened a branch in {o}|Where are {s}'s offices?
    company sells tool|{s} sells {o}|{s} offers support for {o}|Who is the vendor of {o}?
    company complained_about service|{s} complained about {o}|{s} saw timeouts in {o}|problems with {o}
    tool integrates_with tool|{s} integrates with {o}|{s} exports its data to {o}|Does {s} work with {o}?
    tool written_by person|{s} was written by {o}|{o} released a new version of {s}|Who wrote {s}?""".split(
        "\n"
    )
]


class Company:
    """Has a name for every five facts. A few names are in many facts, and most are in few."""

    def __init__(self, facts: int, seed: int = 0) -> None:
        self._facts, self._seed = facts, seed
        chance = random.Random(seed)
        self._names = {
            kind: [_name(kind, chance) for _ in range(max(int(share * facts / _FACTS_PER_ENTITY), 3))]
            for kind, share in _SHARES.items()
        }

    def lines(self) -> Iterator[dict[str, Any]]:
        """Import lines of one to three facts each. One fact in seven has a stated end."""
        chance, left = random.Random(f"lines {self._seed}"), self._facts
        for number in count():
            if not left:
                return
            start = FIRST_DAY + timedelta(days=chance.uniform(0, DAYS))
            first = chance.choice(_RELATIONS)
            subject = chance.choice(self._names[first.subject])
            others = [r for r in _RELATIONS if r.subject == first.subject and r is not first]
            relations = [first, *chance.sample(others, min(chance.randrange(3), len(others)))][:left]
            facts = [self._fact(relation, subject, chance) for relation in relations]
            for fact in facts:
                if chance.random() < 1 / 7:
                    fact["invalid_at"] = (start + timedelta(days=chance.uniform(30, 700))).isoformat()
            left -= len(facts)
            yield {
                "content": " ".join(fact["fact"] for fact in facts),
                "facts": facts,
                "type": chance.choice(["insight", "incident", "decision"]),
                "tags": [chance.choice(_AREAS)],
                "source_id": f"notes:{self._seed}:{number // _NOTES_PER_SOURCE}",
                "valid_at": start.isoformat(),
            }

    def news(self, seed: object) -> Iterator[dict[str, str]]:
        """Facts that join a new name to a known one."""
        chance = random.Random(f"news {seed}")
        while True:
            relation = chance.choice(_RELATIONS)
            yield self._fact(relation, _name(relation.subject, chance), chance)

    def questions(self, seed: object) -> Iterator[str]:
        chance = random.Random(f"questions {seed}")
        while True:
            relation = chance.choice(_RELATIONS)
            subject = chance.choice(self._names[relation.subject])
            yield relation.question.format(s=subject, o=self._popular(relation.object, chance))

    def people(self, seed: object) -> Iterator[str]:
        chance = random.Random(f"people {seed}")
        while True:
            yield chance.choice(self._names["person"])

    def _fact(self, relation: Relation, subject: str, chance: random.Random) -> dict[str, str]:
        while (other := self._popular(relation.object, chance)) == subject:
            pass
        sentence = chance.choice(relation.wordings).format(s=subject, o=other)
        aside = f" {chance.choice(_ASIDES).strip()}" if chance.random() < 0.5 else ""
        parts = {"subject": subject, "predicate": relation.predicate, "object": other}
        return parts | {"fact": f"{sentence}{aside}."}

    def _popular(self, kind: str, chance: random.Random) -> str:
        names = self._names[kind]
        return names[int(len(names) * chance.random() ** 2)]


def _name(kind: str, chance: random.Random) -> str:
    word = "".join(chance.choices(_SYLLABLES, k=chance.choice([2, 3, 3]))).title()
    match kind:
        case "person":
            return f"{chance.choice(_FIRST_NAMES)} {word}"
        case "service":
            return f"{word.lower()}-{chance.choice(_AREAS)}-{chance.choice(_SUFFIXES[kind])}"
        case "company":
            return f"{word} {chance.choice(_SUFFIXES[kind])}"
        case "project":
            return f"Project {word}"
        case _:
            return word + chance.choice(_SUFFIXES[kind])
