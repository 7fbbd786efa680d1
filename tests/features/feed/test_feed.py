import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from graphsvc.core.caller import sign_in
from graphsvc.core.service import Clock
from graphsvc.core.writing.edit import editing
from graphsvc.core.writing.retraction import retract
from graphsvc.features.feed import Listener
from graphsvc.store.writing.versions import versions_by_id
from tests.harness import ADMIN_KEY, NO_SIMILARITY, User, expect, fact, serving, unique


def parsed(lines):
    fields = {}
    for line in lines:
        name, _, value = line.partition(": ")
        if name:
            fields[name] = value
        elif not line and fields:
            yield fields | {"data": json.loads(fields["data"])}
            fields = {}


@contextmanager
def following(user, **parameters):
    with user.stream("GET", "/v1/feed", params=parameters) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        events = parsed(reply.iter_lines())
        assert next(events)["event"] == "scope"
        yield events


def replay(user, *groups, after="2000", headers=None):
    parameters = {"group": [group.id for group in groups], "after": after, "follow": False}
    scope, *changes = parsed(user.get("/v1/feed", params=parameters, headers=headers).text.split("\n"))
    assert scope["event"] == "scope"
    return changes


def episodes(event):
    return {each["id"]: each["change"] for each in event["data"]["episodes"]}


def test_it_tells_what_became_of_each_episode_and_resumes_from_any_event(admin, group):
    old = group.store("Ann leads.", valid_at="2020", facts=[])
    new = group.supersede(old, "Bob leeds.", facts=[])
    fixed = group.correct(new, "Bob leads.", facts=[])
    retracted_at = group.retract(fixed).json()["recorded_at"]
    events = replay(admin, group)
    assert list(map(episodes, events[:2])) == [
        {old["id"]: "stored"},
        {old["id"]: "changed", new["id"]: "stored"},
    ]
    assert episodes(events[2]).items() >= {new["id"]: "corrected", fixed["id"]: "stored"}.items()
    assert episodes(events[3]) == {old["id"]: "changed", fixed["id"]: "retracted"}
    assert [event["id"] for event in events] == [*(e["created_at"] for e in (old, new, fixed)), retracted_at]
    for number, event in enumerate(events, start=1):
        assert replay(admin, group, after=event["id"]) == events[number:]
    assert replay(admin, group, headers={"Last-Event-ID": events[1]["id"]}) == events[2:]
    assert replay(admin, group, after=group.read("/v1/facts")["known_at"]) == []

    group.retract(old, erase=True)
    assert {episodes(event).get(old["id"]) for event in replay(admin, group)} <= {"erased", None}


def test_a_replay_is_whole_across_its_pages(admin, group, monkeypatch):
    monkeypatch.setattr("graphsvc.features.feed.listener._RECORD_TIMES_AT_ONCE", 2)
    monkeypatch.setattr("graphsvc.store.reading.recorded.LIST_ITEMS", 2)
    ids = [group.store(f"Note {n}.", facts=[])["id"] for n in range(4)]
    group.load([{"content": f"Line {n}.", "source_id": "file", "facts": []} for n in range(3)])
    *notes, imported = replay(admin, group)
    assert [id for event in notes for id in episodes(event)] == ids
    assert (len(episodes(imported)), imported["data"]["incomplete"]) == (2, [group.id])


def test_reviews_show_only_to_their_author_and_the_reviewers(admin, user):
    with admin.issue() as other:
        rule = f'["{user.principal}", "{other.principal}"].contains(principal.id)'
        group = admin.make_group(access={"write": rule}, dedup=NO_SIMILARITY)
        review = expect(group.used_by(user).write("We move to Oslo.", facts=[]), 202)["review"]
        stored = expect(admin.post(f"/v1/reviews/{review['id']}", json={"decision": "approve"}), 200)
        filed, settled = events = replay(admin, group)
        assert [(r["id"], r["status"], r["decided_by"]) for e in events for r in e["data"]["reviews"]] == [
            (review["id"], "pending", None),
            (review["id"], "settled", "owner"),
        ]
        assert (episodes(filed), episodes(settled)) == ({}, {stored["episode"]["id"]: "stored"})
        assert replay(user, group) == events
        assert [event["data"] for event in replay(other, group)] == [settled["data"] | {"reviews": []}]


def test_it_follows_another_process_and_only_what_the_key_may_read(admin, user, group, memory):
    second = replace(memory, clock=Clock())
    with serving(second) as url, User(url, user.key) as elsewhere, following(elsewhere) as events:
        group.store("Not for them.", facts=[])
        own = user.personal.store("I live in Oslo.", facts=[fact("I", "live_in", "Oslo")])
        change = next(event for event in events if event["event"] == "change")
        assert change["data"]["episodes"] == [{"id": own["id"], "group_id": "personal", "change": "stored"}]

        group.patch(access={"read": f'principal.id == "{user.principal}"'})
        assert group.id in next(events)["data"]["groups"]
        shared = group.store("For them.", facts=[])
        assert episodes(next(events)) == {shared["id"]: "stored"}

        expect(admin.delete(f"/v1/keys/{user.key_id}"), 200)
        group.store("No longer for them.", facts=[])
        assert [(e["event"], e["data"]["code"]) for e in events] == [("problem", "unauthenticated")]


def test_it_never_passes_a_write_that_is_still_open(admin, group, memory):
    slow, note = group, group.store("To be retracted.", facts=[])
    quick = admin.make_group(auto_write=["*"])
    caller = sign_in(memory, ADMIN_KEY)
    with editing(caller, caller.group(slow.id), "write") as edit:
        retract(edit, list(versions_by_id(edit.tx, edit.tx.view, [note["id"]]).values()), None)
        later = quick.store("Committed first, and recorded later.", facts=[])
        assert replay(admin, slow, quick, after=note["created_at"]) == []
        assert len(replay(admin, quick)) == 1
    events = replay(admin, slow, quick, after=note["created_at"])
    assert list(map(episodes, events)) == [{note["id"]: "retracted"}, {later["id"]: "stored"}]


def test_racing_writes_to_several_groups_each_come_once_and_in_order(admin):
    groups = [admin.make_group(auto_write=["*"], dedup=NO_SIMILARITY) for _ in range(3)]
    with following(admin, group=[g.id for g in groups]) as events, ThreadPoolExecutor(4) as pool:
        stored = list(pool.map(lambda n: groups[n % 3].store(unique("note"), facts=[]), range(18)))
        heard = []
        while len(heard) < len(stored):
            heard += [(event["id"], id) for event in [next(events)] for id in episodes(event)]
    assert sorted(heard) == sorted((episode["created_at"], episode["id"]) for episode in stored)
    assert [at[:19] for at, _ in heard] == sorted(at[:19] for at, _ in heard)


def test_idle_listeners_do_no_work_and_have_a_limit_of_their_own(admin, user, memory, monkeypatch):
    steps, step = [], Listener.step
    monkeypatch.setattr(Listener, "step", lambda self: steps.append(self) or step(self))
    limit = memory.settings.concurrent_requests
    with ExitStack() as stack:
        for _ in range(limit):
            stack.enter_context(following(user, group="personal"))
        assert "feeds open" in expect(user.get("/v1/feed"), 429, "rate_limited")["detail"]
        assert user.personal.facts() == []
        admin.make_group(auto_write=["*"]).store("No concern of theirs.", facts=[])
        time.sleep(0.6)
        assert len(steps) == limit


def test_an_idle_listener_is_cut_off_once_its_key_is_revoked(admin, user, monkeypatch):
    monkeypatch.setattr("graphsvc.doors.http.listening._CHECK_IN_SECONDS", 0.05)
    with following(user) as events:
        expect(admin.delete(f"/v1/keys/{user.key_id}"), 200)
        assert [*events][-1]["data"]["code"] == "unauthenticated"


@pytest.mark.parametrize("after", ["yesterday", "9000"])
def test_a_place_that_cannot_be_is_refused(user, after):
    expect(user.get("/v1/feed", params={"after": after}), 422, "invalid")
    expect(user.get("/v1/feed", headers={"Last-Event-ID": after}), 422, "invalid")
