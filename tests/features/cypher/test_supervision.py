"""One principal's queries leave room for others', and end when nobody waits for them."""

import json
import os
import socket
import time
from dataclasses import replace
from threading import Event
from urllib.parse import urlsplit

import pytest

from graphsvc.access.principals import Principal
from graphsvc.contract.errors import QueryTimeout, RateLimited
from graphsvc.core.caller import sign_in
from graphsvc.core.turns import Turns
from graphsvc.features.cypher import supervision
from graphsvc.store.analyst import limits
from tests.harness import ADMIN_KEY, expect, serving, unique

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN count(*)"


@pytest.fixture
def caller(memory):
    owner = sign_in(memory, ADMIN_KEY)
    return lambda name: replace(owner, principal=Principal(name))


class Overdue:
    """Work that has outlived its time, and that nothing stops."""

    def __init__(self):
        self.ended = Event()

    def table(self):
        self.ended.wait()

    def require_time(self):
        raise QueryTimeout("Too late.")

    def stop(self):
        pass


def test_work_that_outlives_its_reply_keeps_its_turn(caller, user, admin, monkeypatch):
    monkeypatch.setattr(supervision, "_LONGEST_WAIT_SECONDS", 0)
    work, query = Overdue(), {"query": "RETURN 1"}
    try:
        for _ in range(2 if os.cpu_count() >= 4 else 1):
            with pytest.raises(QueryTimeout):
                supervision.supervised(caller(user.principal), work)
        assert "Your earlier" in expect(user.post("/v1/cypher", json=query), 429)["detail"]
        expect(admin.post("/v1/cypher", json=query), 200)
    finally:
        work.ended.set()
    monkeypatch.undo()
    expect(user.post("/v1/cypher", json=query), 200)


def test_half_of_the_places_are_for_those_who_hold_none(caller):
    turns = Turns("tasks", 4, each=2)
    for name in "ab":
        turns.take(caller(name), 0)
    with pytest.raises(RateLimited, match="Your earlier"):
        turns.take(caller("a"), 0)
    for name in "cd":
        turns.take(caller(name), 0)
    with pytest.raises(RateLimited, match="Other principals'"):
        turns.take(caller("e"), 0)


def test_an_application_cannot_take_every_place_through_its_users(caller):
    turns = Turns("tasks", 4, each=2)
    for user in "ab":
        turns.take(caller(f"end-user:shop/{user}"), 0)
    with pytest.raises(RateLimited):
        turns.take(caller("end-user:shop/c"), 0)
    turns.take(caller("end-user:bank/a"), 0)


@pytest.mark.parametrize("path", ["/v1/cypher", "/mcp"])
def test_a_query_is_stopped_when_its_client_leaves(memory, path):
    def await_running(expected):
        shown = (
            "SHOW TRANSACTIONS YIELD parameters, currentQuery WHERE parameters.p0 = $mark RETURN currentQuery"
        )
        deadline = time.monotonic() + 60
        while expected != any("EXPLAIN" not in str(row) for row in memory.database.read(shown, mark=mark)):
            assert time.monotonic() < deadline
            time.sleep(0.05)

    mark = unique("query")
    body = {"query": f"WITH '{mark}' AS mark {ENDLESS}"}
    if path == "/mcp":
        call = {"name": "run_cypher", "arguments": body}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    patient = replace(memory, settings=memory.settings.model_copy(update={"cypher_timeout": 90}))
    with serving(patient) as url:
        with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as client:
            client.sendall(
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ADMIN_KEY}\r\n"
                "Accept: application/json, text/event-stream\r\n"
                f"Content-Length: {len(json.dumps(body))}\r\n\r\n{json.dumps(body)}".encode()
            )
            await_running(True)
        await_running(False)


def test_planning_has_its_own_limit_and_its_own_advice(user, monkeypatch):
    monkeypatch.setattr(limits, "PLANNING_SECONDS", 0.001)
    monkeypatch.setattr(supervision, "_POLL_SECONDS", 0.001)
    query = f"MATCH (a:{unique('L').replace('-', '')})-->(b)-->(c)-->(d) RETURN d"
    refused = expect(user.post("/v1/cypher", json={"query": query}), 422, "query_timeout")
    assert "to plan" in refused["detail"]
