"""Verifying the store."""

from typing import Any, Literal

from graphsvc.client.feature import Feature
from graphsvc.client.records import Names, Record, listed
from graphsvc.client.transport import route

_COUNTS = ("groups", "episodes", "facts", "entities")


class Violation(Record):
    invariant: Literal["isolation", "ends", "history", "wholeness", "counters"]
    group_id: str
    record: Literal["group", "episode", "fact", "entity"]
    id: str
    detail: str


class Checked(Record):
    groups: int
    episodes: int
    facts: int
    entities: int
    total_violations: int
    violations: list[Violation]
    skipped: list[str]


class Checking(Feature):
    def check(self, groups: Names = None, *, limit: int = 1000) -> Checked:
        """Verify the store, or some groups, and keep the first `limit` violations. For service admins."""
        report: dict[str, Any] = dict.fromkeys((*_COUNTS, "total_violations"), 0)
        report |= {"violations": [], "skipped": []}
        named, cursor = listed(groups), None
        while True:
            page = self._http.get(route("check"), group=named, cursor=cursor)
            for name in (*_COUNTS, "skipped"):
                report[name] += page[name]
            report["total_violations"] += len(page["violations"])
            report["violations"] += page["violations"][: limit - len(report["violations"])]
            if not (cursor := page["next_cursor"]):
                return Checked(report)
