"""One listener's place in the feed.

Writes to different groups commit out of the order of their record times. So the place never passes the start
of a write that is still open, and one record time is enough to resume from.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from graphsvc.access.views import View
from graphsvc.contract.errors import Invalid, NotFound
from graphsvc.contract.feed import FeedChange, FeedQuery, FeedScope
from graphsvc.contract.queries import Query
from graphsvc.core.caller import Caller
from graphsvc.core.service import Memory
from graphsvc.features.feed.pulse import Pulse, take_pulse
from graphsvc.model.groups import kind_of
from graphsvc.model.times import EARLIEST, Instant, from_microseconds, to_microseconds
from graphsvc.store.commits import open_writes
from graphsvc.store.keys import LONGEST_LEAD
from graphsvc.store.reading import recorded

_RECORD_TIMES_AT_ONCE = 50


class Event(NamedTuple):
    name: Literal["scope", "change"]
    at: datetime
    data: FeedScope | FeedChange


class Listener:
    def __init__(self, caller: Caller, query: FeedQuery, sign_in: Callable[[], Caller]) -> None:
        """Each step signs in again, so that today's key and rules govern every event."""
        self._caller, self._sign_in = caller, sign_in
        self._query = Query(group=query.group, groups=query.groups)
        self._view = caller.view(self._query)
        self._position = None if query.after is None else to_microseconds(query.after)
        self._announced: dict[str, int] | None = None
        self._version = 0
        self.has_more = True
        if (self._position or EARLIEST) > caller.memory.clock.now() + LONGEST_LEAD:
            raise Invalid("after is in the future. Give an event's id, or the known_at of a read.")

    @property
    def group_ids(self) -> list[str]:
        return [group.id for group in self._view.groups]

    def is_behind(self, pulse: Pulse) -> bool:
        position, latest = self._position or EARLIEST, self._caller.memory.clock.now() + LONGEST_LEAD
        commits = (pulse.commits[id] for id in self.group_ids if id in pulse.commits)
        return any(position < commit.at < latest for commit in commits) or self._has_other_scope(pulse)

    def _has_other_scope(self, pulse: Pulse) -> bool:
        """Most changes to groups are no concern of this listener's."""
        if pulse.version <= self._version:
            return False
        with suppress(NotFound):
            if _versions(replace(self._caller, groups=pulse.groups).view(self._query)) == self._announced:
                self._version = pulse.version
        return pulse.version > self._version

    def check_in(self) -> None:
        """For an idle listener: no commit tells of a revoked key or an expired token."""
        caller = self._sign_in()
        self.has_more = (self._position or EARLIEST) < caller.memory.clock.now() - 2 * LONGEST_LEAD

    def step(self) -> list[Event]:
        """The next events, if there are any. `has_more` then says whether others are ready."""
        until = self._advance_view()
        after = until if self._position is None else self._position
        reviewed = [group.id for group in self._view.groups if self._caller.may("review", group)]
        window = recorded.Window(self._view, after, max(after, until), self._caller.principal.id, reviewed)
        times = self._record_times(window)
        self.has_more = len(times) == _RECORD_TIMES_AT_ONCE
        changes = self._changes(replace(window, until=times[-1])) if times else []
        self._position = times[-1] if self.has_more else window.until
        return [*self._scope(after), *changes]

    def _advance_view(self) -> Instant:
        """Sign in, and return the record time up to which the groups are complete.

        In this order: a write that is not yet open when they are listed takes a later time than `last`,
        and a group that one of the finished writes made is in the new view.
        """
        memory = self._caller.memory
        now, pulse = memory.clock.now(), take_pulse(memory, self.group_ids)
        # A quiet listener moves on too, or a group that is shared with it later would be replayed.
        last = min(now, max([now - LONGEST_LEAD, *(commit.at for commit in pulse.commits.values())]))
        writes = open_writes(memory.database)
        self._caller, self._version = self._sign_in(), pulse.version
        self._view = self._caller.view(self._query)
        return min([last, *(w.since - 1 for w in writes if self._may_cover(w.group_id))])

    def _may_cover(self, group_id: str) -> bool:
        if group_id in self.group_ids:
            return True
        is_being_made = kind_of(group_id) != "personal" and group_id not in self._caller.groups.by_id
        return is_being_made and self._query.named_groups() is None

    def _record_times(self, window: recorded.Window) -> list[Instant]:
        if window.until == window.after:
            return []
        return recorded.first_record_times(self._caller.database, window, _RECORD_TIMES_AT_ONCE)

    def _scope(self, after: Instant) -> list[Event]:
        versions = _versions(self._view)
        if versions == self._announced:
            return []
        self._announced, at = versions, from_microseconds(after)
        return [Event("scope", at, FeedScope(after=at, groups=list(versions)))]

    def _changes(self, window: recorded.Window) -> list[Event]:
        """Two groups can take the same record time. They then share an event, so that its id is unique."""
        commits, reviews = defaultdict(list), defaultdict(list)
        for commit in recorded.commits_in(self._caller.database, window):
            commits[commit.at].append(commit)
        for at, review in recorded.review_changes_in(self._caller.database, window):
            reviews[at].append(review)
        changes = (
            FeedChange(
                recorded_at=from_microseconds(at),
                episodes=[episode for commit in commits[at] for episode in commit.episodes],
                reviews=reviews[at],
                incomplete=[commit.group_id for commit in commits[at] if not commit.is_complete],
            )
            for at in sorted({*commits, *reviews})
        )
        return [Event("change", change.recorded_at, change) for change in changes]


def those_behind(memory: Memory, listeners: list[Listener]) -> list[Listener]:
    pulse = take_pulse(memory, {id for listener in listeners for id in listener.group_ids})
    return [listener for listener in listeners if listener.is_behind(pulse)]


def _versions(view: View) -> dict[str, int]:
    return {group.public_id: group.version for group in view.groups}
