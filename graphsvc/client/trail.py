"""The audit trail."""

from datetime import datetime
from typing import Any

from graphsvc.client.feature import Feature
from graphsvc.client.reading import scoped
from graphsvc.client.records import Names, Record
from graphsvc.client.transport import route


class Event(Record):
    recorded_at: datetime
    group_id: str | None
    actor: str
    event: str
    subject: str
    details: dict[str, Any]


class Trail(Feature):
    def trail(self, *, group: Names = None, limit: int | None = None) -> list[Event]:
        """Changes to keys, policies and reviews, and erasures, newest first, where this key holds `admin`."""
        return list(map(Event, self._http.pages(route("trail"), "events", limit, **scoped({"group": group}))))
