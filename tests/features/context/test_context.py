from dataclasses import replace

import pytest

from graphsvc import Client
from tests.harness import ADMIN_KEY, NO_SIMILARITY, User, expect, fact, serving

PORT = "Which port does billing use?"
OLD, NEW = "Billing listens on port 8080.", "Billing listens on port 8443."
RUNBOOK = "# Lunch\n\n" + "Soup is served at noon. " * 30 + "\n\n# TLS\n\nThe load balancer terminates TLS."


def ask(group, query, **body):
    return expect(group.user.post("/v1/context", json={"query": query, "groups": [group.id], **body}), 200)


def said(reply):
    return [item["text"] for item in reply["items"]]


def note(content, **fields):
    return {"content": content, "facts": [], **fields}


def test_the_answer_is_quoted_and_cited_and_an_absent_topic_gets_nothing(group):
    runbook = group.store(RUNBOOK, name="Runbook", facts=[], valid_at="2024-05-01", human_signal="confirmed")
    reply = ask(group, "Where is TLS terminated?")
    assert reply["text"].splitlines()[2:] == [
        f'[1] attested, 2024-05-01, group {group.id}, "Runbook"',
        "> # TLS The load balancer terminates TLS.",
        "</graphsvc-memories>",
    ]
    [item] = reply["items"]
    assert (item["id"], RUNBOOK[item["start"] : item["end"]]) == (runbook["id"], item["text"])
    assert 0.5 < item["relevance"] <= 1
    for absent in ("Who won the World Cup?", "yes do that", "Wer gewann die Weltmeisterschaft?", "東京", " "):
        assert (ask(group, absent)["text"], absent) == ("", absent)
    assert ask(group, "Who won the World Cup?", min_relevance=0)["text"]
    assert not ask(group, "Where is TLS terminated?", min_relevance=1)["text"]
    with Client(group.user.url, group.user.key) as client:
        assert client.context("Where is TLS terminated?", group=group.id).text == reply["text"]


def test_nothing_is_said_twice_and_a_fact_is_shown_where_no_passage_states_it(group):
    stating = [fact("billing", "listens_on", "port 8443", fact=NEW)]
    group.load(
        [note(NEW, facts=stating), note(NEW.upper(), source_id="wiki"), note(NEW[:-1], source_id="chat")]
    )
    assert len(said(ask(group, PORT))) == 1
    group.store("See the sheet.", facts=[fact("ledger", "is_owned_by", "Ann", fact="She has it.")])
    [item] = ask(group, "Who owns the ledger?")["items"]
    assert (item["kind"], item["text"]) == ("fact", "ledger is owned by Ann")


def test_what_is_said_of_namesakes_names_their_keys_and_is_no_repeat(group):
    staff = [("Alex Kim", "e-1"), ("Alex Kim", "e-2"), ("Mo Diaz", "e-3")]
    group.load(
        [
            note(
                f"{name} works in Sales.",
                source_id=key,
                facts=[fact(name, "works_in", "Sales", subject_key=key)],
            )
            for name, key in staff
        ]
    )
    reply = ask(group, "Who works in Sales?")
    assert sorted((item["text"], item.get("namesakes")) for item in reply["items"]) == [
        ("Alex Kim works in Sales.", ["Alex Kim [e-1]"]),
        ("Alex Kim works in Sales.", ["Alex Kim [e-2]"]),
        ("Mo Diaz works in Sales.", None),
    ]
    assert 'about "Alex Kim [e-2]"' in reply["text"]


@pytest.mark.parametrize("declared", [True, False], ids=["superseded", "single-valued"])
def test_a_changed_value_gives_the_former_and_a_named_time_gets_what_held_then(group, declared):
    group.patch(single_valued=["listens_on"])
    old = group.store(
        OLD, facts=[fact("billing", "listens_on", "port 8080", fact=OLD)], valid_at="2023-01-10"
    )
    new = {"facts": [fact("billing", "listens_on", "port 8443", fact=NEW)], "valid_at": "2024-06-01"}
    group.supersede(old, NEW, **new) if declared else group.store(NEW, **new)
    group.store("Checkout moved to Kafka.", facts=[], valid_at="2024-02-01")

    today = ask(group, PORT)
    assert said(today) == [NEW]
    [line] = [line for line in today["text"].splitlines() if "8080" in line]
    assert line.startswith("Formerly, until 2024-06-01")
    for when, day in [
        ("in March 2024", "2024-03-31"),
        ("before 2024", "2023-12-31"),
        ("in 2024", "2024-05-31"),
        ("before the move to Kafka", "2024-01-31"),
    ]:
        reply = ask(group, f"Which port did billing use {when}?")
        assert said(reply)[0] == OLD, when
        assert f"held on {day}, outdated since 2024-06-01" in reply["text"].splitlines()[2]
    assert said(ask(group, "Which port did billing use in March 2025?")) == [NEW]
    assert "noted later" in ask(group, "Which port did billing use in March 2019?")["text"]
    for times in ({"as_of": "2023-06"}, {"known_at": old["created_at"]}):
        then = ask(group, PORT, **times)
        assert (said(then), "8443" in then["text"], "outdated" in then["text"]) == ([OLD], False, False)


def test_what_was_corrected_or_retracted_is_no_former_value(group):
    wrong = group.store(OLD, facts=[], valid_at="2023")
    right = group.correct(wrong, NEW, facts=[])
    for question in (PORT, "Which port did billing use in March 2023?"):
        assert "8080" not in ask(group, question)["text"]
    group.supersede(right, "Billing listens on port 9000.", facts=[], valid_at="2024")
    assert "8443" in ask(group, PORT)["text"]
    group.retract(right)
    assert "8443" not in ask(group, PORT)["text"]


def test_the_latest_is_the_newest(group):
    group.load([note(f"Release 1.{n} of the app is out.", valid_at=str(1960 + n)) for n in range(60)])
    assert said(ask(group, "What is the latest release?"))[0] == "Release 1.59 of the app is out."


def test_hidden_groups_and_later_writes_change_nothing(admin, group):
    texts = ["Billing is owned by Team Quokka.", "Team Quokka is led by Ann.", NEW]
    group.load(list(map(note, texts)))
    question, then = "Who leads the team that owns billing?", ask(group, "")["known_at"]

    def answers():
        return ask(group, question, known_at=then), group.search(question, deep=True, known_at=then)

    before = answers()
    assert set(texts[:2]) <= set(said(before[0]))
    for writer in (admin.make_group(auto_write=["*"], dedup=NO_SIMILARITY), group):
        writer.load([note(f"Team Quokka leads billing drill {n}.", name="Team Quokka") for n in range(20)])
        assert answers() == before


def test_without_the_reranker_there_is_a_warning_and_still_an_answer(memory, group, tmp_path):
    group.load([note(NEW), note("Lunch is at noon.")])
    settings = memory.settings.model_copy(update={"reranker_model": str(tmp_path)})
    with serving(replace(memory, settings=settings)) as url, User(url, ADMIN_KEY) as admin:
        reply = ask(group.used_by(admin), PORT)
        assert said(reply) == [NEW]
        assert "reranker could not be loaded" in reply["warnings"][0]
        assert not ask(group.used_by(admin), "Who won the World Cup?")["text"]
        assert group.used_by(admin).search(PORT, deep=True)["warnings"] == reply["warnings"]


def test_another_language_is_answered_without_the_cross_encoder(memory, group):
    answers = {
        "Wann läuft das Zertifikat ab?": "Das Zertifikat läuft im Juni ab.",
        "数据库迁移什么时候完成？": "数据库迁移将在周五完成。",
        "มีประชุมตอนเช้า": "พรุ่งนี้มีประชุมตอนเช้า",
    }
    group.load([*map(note, answers.values()), note(NEW)])
    for question, answer in answers.items():
        assert said(ask(group, question))[:1] == [answer]
    settings = memory.settings.model_copy(update={"languages": "many"})
    with serving(replace(memory, settings=settings)) as url, User(url, ADMIN_KEY) as admin:
        question, answer = next(iter(answers.items()))
        assert said(ask(group.used_by(admin), question))[:1] == [answer]
        assert not ask(group.used_by(admin), "Где офис?")["text"]


def test_a_long_or_odd_question_is_answered(group):
    group.store(NEW, facts=[])
    assert said(ask(group, f"{PORT} " * 400)) == [NEW]
    for odd in (
        "in 2024",
        "before",
        "after after after",
        "?",
        "on 31 February 2024",
        "from 2025 to 2020",
        "\x00🚀",
    ):
        assert len(ask(group, odd, max_characters=200, min_relevance=0)["text"]) <= 200
    cramped = ask(group, PORT, max_characters=50)
    assert (cramped["text"], "no room" in cramped["warnings"][0]) == ("", True)


def test_an_answer_that_holds_only_at_another_date_is_hinted_at(group):
    group.store(OLD, valid_at="2024-05-01", facts=[])
    early = ask(group, PORT, as_of="2020")
    assert (early["items"], "2024-05-01" in early["warnings"][0]) == ([], True)
    assert ask(group, "Who bakes the bread?", as_of="2020")["warnings"] == []
