import json

import pytest

from tests.files import samples
from tests.files.samples import CHATGPT, CLAUDE, DECISION, MEMORY, SLACK, TOKEN, json_lines, zipped


def contents(found):
    assert found.errors == ""
    return [line["content"] for line in found.lines]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("memory.jsonl", samples.MCP_MEMORY),
        ("memory.json", "\ufeff" + samples.MCP_MEMORY.replace("\n", "\r\n\r\n")),
        ("graph.json", json.dumps({"relations": samples.RELATIONS, "entities": samples.ENTITIES})),
    ],
)
def test_the_memory_servers_graph_is_read_however_it_was_saved(read, name, text):
    found = read({name: text}, name)
    assert {"Ana Roy: Speaks Catalan", "Acme (organization)"} < set(contents(found))
    [works] = (line["facts"] for line in found.lines if "works" in line["content"])
    assert works[0].items() > {"subject_type": "person", "predicate": "works at", "object": "Acme"}.items()


def test_entities_that_differ_only_in_case_stay_apart(read):
    records = [{"name": "Apple", "entityType": "firm"}, {"name": "apple", "entityType": "fruit"}]
    found = read({"memory.jsonl": json_lines(records)})
    assert [line["facts"][0]["subject_key"] for line in found.lines] == ["Apple", "apple"]


@pytest.mark.parametrize("spelling", ["Ana\u00a0Roy", "ana roy", "Ana  Roy"])
def test_a_relation_that_spells_a_name_another_way_keeps_its_type(read, spelling):
    relation = {"from": spelling, "relationType": "works at", "to": "Acme"}
    found = read({"memory.jsonl": json_lines([{"name": "Ana Roy", "entityType": "person"}, relation])})
    assert [line["facts"][0]["subject_type"] for line in found.lines] == ["person", "person"]


CAMEL = {name.replace("_id", "Id").replace("_at", "At"): value for name, value in MEMORY.items()}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MEMORY),
        json.dumps([CAMEL]),
        json.dumps({"count": 1, "next": None, "results": [MEMORY]}),
        "\ufeff" + json.dumps({"results": [MEMORY], "relations": []}, indent=2),
    ],
)
def test_a_mem0_memory_keeps_its_id_date_and_labels(read, text):
    [line] = read({"m.json": text}, "m.json").lines
    assert (line["content"], line["source_id"], line["tags"]) == ("ana: Likes tea", "mem0:m-1", ["food"])
    assert line["valid_at"] == MEMORY["created_at"]
    assert line["metadata"].items() > {"external_id": "m-1", "user_id": "ana", "topic": "drinks"}.items()


def test_what_mem0_no_longer_holds_is_left_out_and_a_bad_record_is_named(read):
    memories = [
        {"id": "1", "content": "Kept", "state": "active", "created_at": "2020", "updated_at": "2024"},
        {"id": "2", "content": "Gone", "state": "deleted"},
        {"id": "3", "content": ["odd"]},
    ]
    backup = zipped(
        {"memories.json": json.dumps({"user": {}, "memories": memories}), "memories.jsonl.gz": ""}
    )
    found = read({"backup.zip": backup}, "backup.zip")
    assert [(line["content"], line["valid_at"]) for line in found.lines] == [("Kept", "2024-01-01")]
    assert found.errors.startswith("backup.zip/memories.json#3: content: ")
    assert "deleted, archived, paused or expired: 1" in found.warnings


def test_a_slack_export_gives_speakers_threads_and_dates_but_no_token(read):
    found = read({f"slack/{name}": text for name, text in SLACK.items()})
    assert contents(found) == [
        "Ana Roy (09:00 UTC): Ben Vila R&D moves to #général?",
        "Ben Vila (09:00 UTC): Yes.\nI live in Cairo. "
        "Map (https://files.example.test/plan.pdf)\n[file: plan.pdf]",
        "CI (09:01 UTC): Built",
    ]
    first, reply, bot = found.lines
    assert reply["metadata"]["thread"] == first["metadata"]["external_id"] == f"C1/{samples.FIRST}"
    assert (reply["source_id"], reply["valid_at"][:19]) == ("slack:C1/2024-03-02", "2024-03-02T09:00:00")
    assert reply["name"].endswith("re: Ben Vila R&D moves to #général?")
    assert bot["facts"] == []
    assert "left out 1 private" in found.warnings
    garbled = {name.encode().decode("cp437"): text for name, text in SLACK.items()}
    assert read({"slack.zip": zipped(garbled)}, "slack.zip").lines == found.lines
    assert len(read({}, "slack.zip", private=True).lines) == 4


@pytest.mark.parametrize(("conversation", "service"), [(CHATGPT, "ChatGPT"), (CLAUDE, "Claude")])
def test_a_whole_conversation_is_its_shown_branch(read, conversation, service):
    files = {"conversations-000.json": json.dumps([conversation]), "chat.html": "Again", "user.json": "{}"}
    found = read({"export.zip": zipped(files)}, "export.zip", whole=True)
    assert contents(found) == [DECISION, f"{service}: Noted."]
    own, answer = found.lines
    assert (own["source_id"], own["metadata"]["external_id"]) == (f"{service.lower()}:c-1", "m-1")
    assert (own["valid_at"], "facts" in own, answer["facts"]) == ("2024-03-01T09:00:00Z", False, [])


def test_a_credential_is_redacted_and_a_long_text_is_cut(read):
    found = read({"m.jsonl": json.dumps(MEMORY | {"memory": f"{TOKEN} {'word ' * 4000}"})})
    assert TOKEN not in str(found.lines)
    assert [text.count("word") for text in contents(found)] == [2878, 1122]
    assert "m.jsonl:1: it held a credential" in found.warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([MEMORY, MEMORY])[:-20], "not valid JSON, after record 1"),
        ("[" * 100_000, "nests too deeply"),
        ("[]".encode("utf-16"), "not UTF-8"),
        ('{"name": "shop", "version": "1"}', "its first record has name, version"),
        ('{"role": "user", "content": "Hi"}', "graphsvc capture"),
        (SLACK["D1/2024-03-01.json"], "one day of a Slack export"),
    ],
    ids=range(6),
)
def test_a_json_file_that_cannot_be_read_says_why_and_gives_nothing(read, text, cause):
    found = read({"a.json": text}, "a.json")
    assert (cause in found.errors, found.lines) == (True, [])


def test_a_write_keeps_the_id_that_it_had(read):
    [line] = read({"a.json": '[{"id": 7, "content": "A", "metadata": {"b": 1}}]'}, "a.json").lines
    assert line == {"content": "A", "metadata": {"b": 1, "external_id": "7"}}
