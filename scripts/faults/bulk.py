"""Kills in the middle of an import of many sources, and of their promotion."""

import json
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from graphsvc.store.commits import last_commits, open_writes
from graphsvc.store.database import Database
from scripts.faults.load import RESOURCE
from scripts.faults.outcome import Outcome
from scripts.faults.processes import Api, wait_for
from scripts.faults.verdict import fetch

_ORIGIN, _DESTINATION = "scratch-bulk", "bulk"
_SOURCES = [f"source-{number}" for number in range(40)]
# Together they are more than one of an import's batches.
_LINES = 20
# A promotion reads every earlier edition too, so each takes longer than the last.
_MOST_EDITIONS = 7


class Bulk:
    """Each import is a new edition of every source, and each promotion copies the last one."""

    def __init__(self, api: Api, database: Database, outcome: Outcome) -> None:
        self._database, self._outcome = database, outcome
        self._editions = dict.fromkeys((_ORIGIN, _DESTINATION), 0)
        for group in self._editions:
            fetch(api, "PUT", f"/v1/groups/{group}", json=RESOURCE)

    def interrupt(self, api: Api, kill: Callable[[], None]) -> None:
        """`kill` returns once everything is up again."""
        if self._editions[_DESTINATION] >= _MOST_EDITIONS:
            kill()
        elif self._editions[_ORIGIN] == self._editions[_DESTINATION]:
            self._interrupt_import(api, kill)
        else:
            self._interrupt_promotion(api, kill)

    def _interrupt_import(self, api: Api, kill: Callable[[], None]) -> None:
        edition, before = self._editions[_ORIGIN] + 1, last_commits(self._database, [_ORIGIN])
        lines = [
            {
                "source_id": source,
                "tags": [str(edition)],
                "content": f"{source} {edition} {line}",
                "facts": [],
            }
            for source in _SOURCES
            for line in range(_LINES)
        ]
        request = {"path": f"/v1/groups/{_ORIGIN}/import", "content": "\n".join(map(json.dumps, lines))}
        self._run(
            api,
            kill,
            "an import",
            _ORIGIN,
            request,
            lambda: last_commits(self._database, [_ORIGIN]) != before,
        )

    def _interrupt_promotion(self, api: Api, kill: Callable[[], None]) -> None:
        body = {"into": _DESTINATION, "sources": _SOURCES, "audit": False}
        request = {"path": f"/v1/groups/{_ORIGIN}/promote", "json": body}
        self._run(
            api,
            kill,
            "a promotion",
            _DESTINATION,
            request,
            lambda: open_writes(self._database, [_DESTINATION]),
        )

    def _run(
        self,
        api: Api,
        kill: Callable[[], None],
        what: str,
        group: str,
        request: dict[str, Any],
        is_midway: Callable[[], object],
    ) -> None:
        old = self._editions[group]
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(api.send, "POST", **request)
            wait_for(lambda: reply.done() or is_midway(), f"{what} to be under way")
            kill()
        is_cut = reply.result() is None
        self._outcome.count(f"kills in the middle of {what}", is_cut)
        found = self._editions_in(api, group)
        self._outcome.count(f"sources that {what} had landed by then", found.count(old + 1) * is_cut)
        allowed = {old, old + 1} if is_cut else {old + 1}
        self._outcome.require(set(found) <= allowed, f"After {what}, {group} has editions {set(found)}.")
        fetch(api, "POST", **request)
        self._outcome.require(
            set(self._editions_in(api, group)) == {old + 1}, f"Repeating {what} left a gap."
        )
        self._editions[group] += 1

    def _editions_in(self, api: Api, group: str) -> list[int]:
        """Each source's, which is 0 before its first."""
        lines = defaultdict(list)
        for episode in fetch(api, "GET", "/v1/episodes", params={"group": group, "limit": 1000})["episodes"]:
            lines[episode["source_id"]].append(int(episode["tags"][0]))
        for source, editions in lines.items():
            self._outcome.require(editions == editions[:1] * _LINES, f"{source} is not whole in {group}.")
        return [lines[source][0] if source in lines else 0 for source in _SOURCES]
