"""Writers and readers on one group, each of which remembers what it was told."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from threading import Event
from typing import Any, Literal

from scripts.faults.outcome import Outcome
from scripts.faults.processes import Api
from tests.stand_in_llm import StandInLLM

GROUP = "faults"
PATH = f"/v1/groups/{GROUP}"
# No write is held for its meaning, and every writer competes for one single-valued slot.
RESOURCE = {
    "auto_write": ["*"],
    "single_valued": ["held_by"],
    "dedup": {"similar": 1, "changed_word": 1, "changed_value": 1},
}
SOURCE_LINES = 4
_EASED_SECONDS = 2

Json = dict[str, Any]
Question = tuple[str, tuple[tuple[str, str], ...]]


@dataclass
class Sent:
    """One write. Its episodes carry its name as their tag."""

    name: str
    episodes: int
    facts_each: int
    acknowledged: bool = False
    id: str | None = None
    retraction: Literal["sent", "acknowledged"] | None = None


@dataclass
class Load:
    apis: list[Api]
    llm: StandInLLM
    outcome: Outcome
    stopping: Event = field(default_factory=Event)
    is_recovering: bool = False
    sent: list[Sent] = field(default_factory=list)
    record_times: list[str] = field(default_factory=list)
    answers: dict[Question, Json] = field(default_factory=dict)

    def pause(self, seconds: float = 0) -> bool:
        """True once the run is over. The load eases while a process starts, or that would take minutes."""
        return self.stopping.wait(_EASED_SECONDS if self.is_recovering else seconds)

    def ask(self, api: Api, question: Question) -> None:
        """A question about a past `known_at` has one answer for ever."""
        if response := api.send("GET", question[0], params=dict(question[1], group=GROUP, limit="1000")):
            self.outcome.count("known_at answers asked again", question in self.answers)
            first = self.answers.setdefault(question, response.json())
            self.outcome.require(first == response.json(), f"The answer to {question} changed.")


class Writer:
    def __init__(self, load: Load, number: int, seed: int) -> None:
        self._load, self._name = load, f"writer-{number}"
        self._random = random.Random(f"{seed} {self._name}")
        self._names: Iterator[str] = (f"w{number}n{serial:06}" for serial in count())
        self._chain_end: str | None = None
        self._retractable: list[Sent] = []

    def run(self) -> None:
        steps = [self._claim, self._change, self._leave_to_the_model, self._replace_source, self._retract]
        while not self._load.stopping.is_set():
            for step in self._random.sample(steps, len(steps)):
                if not self._load.pause():
                    step(next(self._names))

    def _claim(self, name: str) -> None:
        """Once another writer takes the slot, only the Idempotency-Key keeps a retry from being stored."""
        facts = [
            _fact("token", "held_by", name),
            _fact(name, "follows", self._name),
            _fact(name, "is", "new"),
        ]
        if (sent := self._write(name, 3, {"facts": facts}, may_give_up=True)).acknowledged:
            self._retractable.append(sent)

    def _change(self, name: str) -> None:
        body: Json = {"facts": [_fact(self._name, "is_at", name)]}
        if self._chain_end:
            body |= {"action": "supersede", "old_id": self._chain_end, "reason": "It moved on."}
        self._chain_end = self._write(name, 1, body, may_give_up=False).id

    def _leave_to_the_model(self, name: str) -> None:
        self._load.llm.knows(name, (name, "USES", "vim"), (name, "READS", "mail"))
        self._write(name, 2, {"content": f"{name} uses vim and reads mail."}, may_give_up=True)

    def _replace_source(self, name: str) -> None:
        lines = [
            {"source_id": self._name, "tags": [name], "facts": [_fact(name, "has_line", str(line))]}
            for line in range(SOURCE_LINES)
        ]
        self._load.sent.append(sent := Sent(name, SOURCE_LINES, 1))
        content = "\n".join(map(json.dumps, lines))
        sent.acknowledged = self._send("POST", f"{PATH}/import", True, content=content) is not None

    def _retract(self, _: str) -> None:
        if len(self._retractable) > 1:
            sent = self._retractable.pop(self._random.randrange(len(self._retractable)))
            sent.retraction = "sent"
            if reply := self._send("DELETE", f"/v1/episodes/{sent.id}", True):
                sent.retraction = "acknowledged"
                self._load.record_times.append(reply["recorded_at"])

    def _write(self, name: str, facts: int, body: Json, *, may_give_up: bool) -> Sent:
        self._load.sent.append(sent := Sent(name, 1, facts))
        # The gate would ask about another holder of the token.
        body = {"action": "force-new", "reason": "A test.", "tags": [name]} | body
        if reply := self._send(
            "POST", f"{PATH}/episodes", may_give_up, json=body, headers={"Idempotency-Key": name}
        ):
            sent.acknowledged, sent.id = True, reply["episode"]["id"]
            self._load.record_times.append(reply["episode"]["created_at"])
        return sent

    def _send(self, method: str, path: str, may_give_up: bool, **arguments: Any) -> Json | None:
        """Through either process, again and again. Some writes are given up, as a crashed client's are."""
        gives_up = may_give_up and self._random.random() < 0.3
        for attempt in count():
            if response := self._random.choice(self._load.apis).send(method, path, **arguments):
                self._load.outcome.count("writes acknowledged", response.is_success)
                self._load.outcome.count("writes acknowledged after a retry", attempt > 0)
                return response.json() if response.is_success else None
            if self._load.pause(0.1) or gives_up:
                break
        self._load.outcome.count("writes given up")
        return None


class Reader:
    def __init__(self, load: Load, number: int, seed: int) -> None:
        self._load, self._random = load, random.Random(f"{seed} reader-{number}")

    def run(self) -> None:
        load = self._load
        while not load.pause(0.5):
            if not load.record_times:
                continue
            # The newest record time is the one that a write in flight could disturb.
            known_at, api = load.record_times[-1], self._random.choice(load.apis)
            since = load.record_times[-20:][0]
            path, parameters = self._random.choice(
                [
                    ("/v1/facts", {"subject": "token"}),
                    ("/v1/facts", {"predicate": "has_line"}),
                    ("/v1/facts", {"since": since}),
                    ("/v1/episodes", {"since": since}),
                ]
            )
            load.ask(api, (path, tuple((parameters | {"known_at": known_at}).items())))
            if asked := list(load.answers):
                load.ask(self._random.choice(load.apis), self._random.choice(asked))
            api.send("POST", "/v1/search", json={"query": "Who holds the token?", "groups": [GROUP]})


def _fact(subject: str, predicate: str, object_name: str) -> Json:
    return {"subject": subject, "predicate": predicate, "object": object_name}
