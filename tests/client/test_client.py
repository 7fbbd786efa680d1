from datetime import UTC, date, datetime
from uuid import uuid4

import pytest

from graphsvc import AccessError, Client, ConflictError, DedupError, InvalidError, NotFoundError
from tests.harness import ADMIN_KEY


@pytest.fixture
def client(url):
    with Client(url, ADMIN_KEY) as owner, Client(url, owner.create_key(uuid4().hex).key) as client:
        yield client


def test_times_go_out_in_any_form_and_come_back_as_datetimes(client):
    old = client.add(facts=[("Bo", "lives_in", "Oslo")], valid_at=date(2020, 1, 1), tags="home").episode
    client.supersede(old.id, facts=[("Bo", "lives_in", "Rome")], valid_at="2024-03", reason="Moved")
    [fact] = client.facts("Bo", as_of=datetime(2022, 1, 1, tzinfo=UTC))
    assert (fact.object, fact.invalid_at) == ("Oslo", datetime(2024, 3, 1, tzinfo=UTC))
    assert client.episode(old.id).tags == ["home"]
    assert [edge.kind for edge in client.history(old.id).supersedes] == ["change"]


def test_a_correction_finds_the_group_of_what_it_corrects(client):
    group = f"scratch-{client.status().principal}"
    client.put_group(group)
    old = client.add("The demo is on Friday.", group=group).episode
    assert client.correct(old.id, "The demo is on Monday.", reason="Misheard").episode.group_id == group


def test_a_list_is_paged_to_its_end(client, monkeypatch):
    monkeypatch.setattr("graphsvc.client.transport.LIST_ITEMS", 2)
    client.import_lines(
        {"facts": [{"subject": "ci", "predicate": "runs", "object": f"job-{n}"}]} for n in range(5)
    )
    assert len({fact.object for fact in client.facts("ci")}) == 5
    assert len(client.facts("ci", limit=3)) == 3


def test_the_graph_is_walked(client):
    client.add(facts=[("Ines", "leads", "search"), ("search", "uses", "Kafka")])
    assert [each.name for each in client.entities("ines")[0].neighbours] == ["search"]
    assert client.paths("Ines", "Kafka")[0].entities == ["Ines", "search", "Kafka"]


def test_an_idempotency_key_gives_the_first_answer_again(client):
    first, second = (client.add("We use pnpm.", idempotency_key="é 1") for _ in range(2))
    assert (second.status, second.episode.id) == ("stored", first.episode.id)


def test_claims_meet_the_gates_one_by_one(client):
    claims = [{"content": f"Billing listens on {port}.", "facet": "billing.port"} for port in (8080, 8443)]
    stored, held = client.add_claims("session:test:1", claims).results
    assert held.candidates[0].id == stored.episode.id


def test_refusals_have_their_own_classes(client):
    old = client.add("Billing listens on 8080.", facet="billing.port").episode
    with pytest.raises(DedupError) as held:
        client.add("Billing listens on 8443.", facet="billing.port")
    assert held.value.candidates[0].id == old.id
    client.retract(old.id)
    for error, code, call in [
        (InvalidError, "invalid", lambda: client.facts(asof="2024")),
        (AccessError, "forbidden", client.keys),
        (NotFoundError, "not_found", lambda: client.episode("unknown")),
        (ConflictError, "retracted", lambda: client.correct(old.id, "Late.", reason="Late")),
    ]:
        with pytest.raises(error) as refused:
            call()
        assert refused.value.code == code


def test_a_warning_is_passed_on(client, caplog):
    client.add("We use pnpm.")
    assert client.facts(known_at="2001", group="personal") == []
    assert "as_of" in caplog.text
