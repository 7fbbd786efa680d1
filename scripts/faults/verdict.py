"""Comparing the store with what its users were told."""

import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import Any

from scripts.faults.load import GROUP, PATH, SOURCE_LINES, Json, Load, Sent
from scripts.faults.outcome import Outcome
from scripts.faults.processes import Api, wait_for

_RACERS = 50


def fetch(api: Api, method: str, path: str, **arguments: Any) -> Json:
    """For a time at which everything is up."""
    response = api.send(method, path, **arguments)
    if response is None or response.is_error:
        raise RuntimeError(f"{method} {path} failed while nothing was down: {response and response.text}")
    return dict(response.json())


def race(apis: list[Api], outcome: Outcome) -> None:
    """Copies of one claim, with no Idempotency-Key, reach both processes at the same moment."""
    fetch(apis[0], "PUT", "/v1/groups/race", json={})
    claim, start = {"content": "Billing listens on port 8443.", "type": "insight"}, Barrier(_RACERS)

    def send(number: int) -> Json:
        start.wait()
        return fetch(apis[number % len(apis)], "POST", "/v1/groups/race/episodes", json=claim)

    with ThreadPoolExecutor(_RACERS) as pool:
        replies = list(pool.map(send, range(_RACERS)))
    statuses = Counter(reply["status"] for reply in replies)
    stored = [e["id"] for e in fetch(apis[1], "GET", "/v1/episodes", params={"group": "race"})["episodes"]]
    outcome.count(f"episodes stored by {_RACERS} racing copies", len(stored))
    outcome.require(statuses == {"stored": 1, "duplicate": _RACERS - 1}, f"The race ended {dict(statuses)}.")
    outcome.require(stored == list({r["episode"]["id"] for r in replies}), f"The race stored {stored}.")


def judge(load: Load) -> None:
    api = load.apis[0]
    wait_for(lambda: not fetch(api, "GET", "/v1/jobs", params={"status": "pending"})["jobs"], "jobs to end")
    _judge_writes(load)
    for number, (question, answer) in enumerate(list(load.answers.items())):
        load.ask(load.apis[number % 2], question)
        _judge_answer(dict(question[1]), answer, load.outcome)
    page: Json = {}
    while page.get("next_cursor", True):
        page = fetch(api, "GET", "/v1/check", params={"cursor": page["next_cursor"]} if page else {})
        load.outcome.count("episodes and facts verified by check", page["episodes"] + page["facts"])
        for violation in page["violations"]:
            load.outcome.fail(f"check: {violation}")


def _judge_writes(load: Load) -> None:
    exported = load.apis[0].send("GET", f"{PATH}/export")
    lines = list(map(json.loads, exported.text.splitlines() if exported else []))
    if not lines or lines[-1]["record"] != "end":
        raise RuntimeError(f"The export of {GROUP} is incomplete: {lines[-1:]}")
    facts = Counter(line["episode_id"] for line in lines if line["record"] == "fact")
    episodes = defaultdict(list)
    for line in lines:
        if line["record"] == "episode":
            episodes[line["tags"][0]].append(line | {"facts": facts[line["id"]]})
    for sent in load.sent:
        judge_write(sent, episodes.pop(sent.name, []), load.outcome)
    load.outcome.require(not episodes, f"Nobody sent {list(episodes)}.")


def judge_write(sent: Sent, stored: list[Json], outcome: Outcome) -> None:
    allowed = {sent.episodes} if sent.acknowledged else {0, sent.episodes}
    outcome.require(len(stored) in allowed, f"{sent} left {len(stored)} episodes.")
    outcome.count("writes given up, and stored whole", bool(stored) and not sent.acknowledged)
    moments = {(episode["created_at"], episode.get("withdrawn_at")) for episode in stored}
    outcome.require(len(moments) <= 1, f"{sent} was not recorded, or not replaced, at one time.")
    for episode in stored:
        method, status = episode["extraction"]["method"], episode["extraction"]["status"]
        if method == "llm":
            outcome.count(f"extraction jobs {status}")
        expected = sent.facts_each if status == "done" else 0
        outcome.require(status != "pending", f"The job of {sent} never ended.")
        outcome.require(episode["facts"] == expected, f"{sent} has {episode['facts']} facts.")
        outcome.require(sent.id in (None, episode["id"]), f"{sent} is stored under another id.")
        if sent.episodes == 1 and sent.retraction != "sent":
            is_retracted = "withdrawn_at" in episode
            outcome.require(is_retracted == bool(sent.retraction), f"{sent}: retracted is {is_retracted}.")


def _judge_answer(parameters: dict[str, str], answer: Json, outcome: Outcome) -> None:
    """No record time shows a write in part."""
    if parameters.get("subject") == "token":
        outcome.require(len(answer["facts"]) <= 1, f"The token had several holders at {parameters}.")
    if parameters.get("predicate") == "has_line":
        sources = Counter(fact["source_id"] for fact in answer["facts"])
        versions = {(fact["source_id"], fact["subject"]) for fact in answer["facts"]}
        is_whole = set(sources.values()) <= {SOURCE_LINES} and len(versions) == len(sources)
        outcome.require(is_whole, f"A source was half replaced at {parameters}.")
