import subprocess
import sys

import pytest


def test_a_key_reaches_a_group_by_its_attributes(run, owner, team, monkeypatch):
    owner("groups", "update", team, "--read", f'principal.teams.contains("{team}")')
    issued = owner.json("keys", "create", f"ines-{team}", "-a", "site=Oslo", "-a", f'teams:=["{team}"]')
    assert issued["id"] in owner("keys").stdout
    monkeypatch.setenv("GRAPHSVC_KEY", issued["key"])
    assert all(word in run("status").stdout for word in (f"ines-{team}", "site=Oslo", "shared"))
    assert team in run("groups").stdout
    run("add", "Ines may only read.", "-g", team, exits=4)
    owner("keys", "revoke", issued["id"])
    run("status", exits=4)


def test_a_group_is_never_replaced_by_accident(run, owner, team):
    owner("groups", "update", team, "--instructions", "Incidents only.")
    owner("groups", "create", team, exits=6)
    owner("groups", "update", team, "--file", "-", input='{"single_valued": ["led_by"]}')
    assert all(word in run("groups", "show", team).stdout for word in ("Incidents only.", "led_by"))


def test_aliases_are_added_and_removed(run):
    run("add", "--fact", "orders|uses|Postgres")
    run("groups", "aliases", "personal", "--add", "PostgreSQL", "Postgres")
    assert "orders" in run("facts", "PostgreSQL").stdout
    assert run.json("groups", "aliases", "personal", "--remove", "Postgres") == {"aliases": []}


@pytest.mark.parametrize(
    ("arguments", "exits", "cause"),
    [
        (["facts", "--as-of", "last week"], 2, "is not a time"),
        (["add", "--fact", "two|parts"], 2, "three parts"),
        (["add", "Text.", "--force-new", "--review"], 2, "only one of"),
        (["import", "missing.csv"], 2, "no such file"),
        (["review", "-g", "personal", "approve", "--all"], 2, "after `approve`"),
        (["serch"], 2, "Did you mean 'search'"),
        (["keys"], 4, "admin"),
        (["history", "../keys"], 5, ""),
    ],
)
def test_a_mistake_has_a_cause_and_an_exit_code(run, arguments, exits, cause):
    assert cause in run(*arguments, exits=exits).stderr


def test_with_the_service_down_a_command_says_how_to_start_it(tmp_path):
    command = [sys.executable, "-m", "graphsvc", "search", "pnpm"]
    done = subprocess.run(command, env={"GRAPHSVC_DATA_DIR": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert "graphsvc serve" in done.stderr
