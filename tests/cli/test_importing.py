import json
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
RABBIT, KAFKA = "0002-use-rabbitmq-for-events", "0003-use-kafka-for-events"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES, tmp_path / "examples")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def names(run, *when):
    return {episode["name"] for episode in run.json("episodes", *when)["episodes"]}


@pytest.mark.parametrize("edited", [RABBIT, KAFKA])
def test_an_edit_corrects_one_record_and_revives_nothing(run, folder, edited):
    run("import", folder / "decisions")
    edit(folder / "decisions" / f"{edited}.md", "message broker", "queue")
    report = run.json("import", folder / "decisions")
    assert (report["stored"], report["unchanged"], report["retracted"]) == (1, 2, 0)
    assert names(run) & {RABBIT, KAFKA} == {KAFKA}
    assert names(run, "--as-of", "2024-03-17") & {RABBIT, KAFKA} == {RABBIT}
    assert run.json("import", folder / "decisions" / f"{edited}.md")["unchanged"] == 1


def test_a_proposal_ends_nothing_until_it_is_accepted(run, folder):
    record = folder / "decisions" / f"{KAFKA}.md"
    edit(record, "accepted", "proposed")
    run("import", folder / "decisions")
    assert RABBIT in names(run)
    edit(record, "proposed", "accepted")
    run("import", folder / "decisions")
    assert RABBIT not in names(run)


def test_one_record_ends_several(run, folder):
    (folder / "decisions/0004-buy.md").write_text("Date: 2025-01-01\nSupersedes 1 and 3\n\nWe buy a shop.")
    run("import", folder / "decisions")
    assert {episode["source_id"][-11:] for episode in run.json("episodes")["episodes"]} == {"0004-buy.md"}


def test_an_edited_table_replaces_its_rows(run, folder):
    table = folder / "org-chart.csv"
    run("import", table, "--predicate", "reports_to")
    edit(table, "2022-08-15,", "2022-08-15,2025-01-01")
    edit(table, "Priya Raman,Alba Ferrer,2021-06-01,\n", "")
    report = run.json("import", table, "--predicate", "reports_to")
    assert (report["stored"], report["unchanged"], report["retracted"]) == (1, 4, 1)
    assert {fact["subject"] for fact in run.json("facts")["facts"]} == {"Ines Okafor", "Tomas Lindqvist"}
    run("retract", "--file", table)
    assert run.json("facts")["facts"] == []


def test_a_dry_run_counts_and_writes_nothing(run, folder):
    assert run.json("import", folder, "--predicate", "reports_to", "--dry-run")["stored"] == 10
    assert names(run, "--since", "2000") == set()


def test_a_shared_group_holds_an_import_until_a_person_confirms_it(run, folder, team):
    assert "3 held for review" in run("import", folder / "decisions", "-g", team).stdout
    run("import", folder / "decisions", "-g", team, "--human-signal", "confirmed", "--tag", "adr")
    assert len(names(run, "--tag", "adr", "--type", "decision")) == 2


@pytest.mark.parametrize(
    "refused",
    [
        {"valid_at": "soon"},
        {"facts": [{"subject": "a", "predicate": "outside_the_schema", "object": "b"}]},
        {"action": "supersede", "old_source_id": "unknown", "reason": "r"},
    ],
)
def test_a_bad_line_is_named_and_only_its_source_is_left_as_it_was(run, owner, team, refused):
    def lines(*bodies):
        return "\n".join(json.dumps({"type": "insight", **body}) for body in bodies)

    owner("groups", "update", team, "--predicate", "leads")
    run("import", "-", "-g", team, input=lines({"name": "old", "content": "Old.", "source_id": "a"}))
    again = lines(
        {"name": "new", "content": "New.", "source_id": "a"},
        {"name": "other", "content": "Other.", "source_id": "b"},
        {"content": "Bad.", "source_id": "a", **refused},
    )
    assert "stdin:3: error" in run("import", "-", "-g", team, input=again, exits=2).stderr
    assert names(run) == {"old", "other"}
