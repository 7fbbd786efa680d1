import pytest


@pytest.fixture
def ports(run):
    for port, date in (("8080", "2024-01"), ("[red]8443\x1b[0m", "2024-06")):
        run(
            "add",
            "--fact",
            f"billing|port|{port}",
            "--date",
            date,
            "--force-new",
            "--reason",
            "Both were seen",
        )


def test_a_finding_is_judged_and_accepted_from_the_terminal(run, ports):
    assert "Nothing was filed" in run("audit", "--dry-run").stderr
    report = run("audit", "personal", "--checks", "merge,contradiction").stdout
    assert ("2024-01-01  billing | port | 8080" in report, "\x1b" in report) == (True, False)
    assert all(text in run("review").stdout for text in ("2024-01-01", "8080", "Approving will keep"))
    [finding] = run.json("audit")["contradiction"]["candidates"]
    run("review", "approve", finding["review_id"], "--keep", "8080", "--remedy", "retract")
    assert [fact["object"] for fact in run.json("facts", "billing")["facts"]] == ["8080"]
    assert "contradiction: 0 findings" in run("audit").stdout


def test_communities_are_shown_and_stored(run, ports, team):
    assert "billing | port | 8080" in run("communities").stdout
    assert run.json("communities", "personal", "--as-of", "2020")["total"] == 0
    into = ("communities", "-g", "personal", "--into", team)
    assert "2 episodes held for review" in run(*into, "--dry-run").stdout
    assert "2 stored" in run(*into, "--human-signal", "requested").stdout


def test_a_held_promotion_says_how_to_settle_it(run, team):
    run("add", "We chose Kafka.", "--source-id", "s", "--type", "decision", "--fact", "we|chose|Kafka")
    promote = ("promote", "s", "--from", "personal", "--into")
    assert "Error: into:" in run(*promote, "nowhere", exits=5).stderr
    remark = run(*promote, team).stderr
    [review] = run.json("review", "-g", team)["reviews"]
    assert ("s waits whole" in remark, review["id"] in remark) == (True, True)


def test_a_group_is_exported_deleted_and_restored(owner, name, tmp_path):
    group, file = f"scratch-{name}", tmp_path / "export.jsonl"
    owner("groups", "create", group)
    owner("add", "--fact", "Zoë|uses|vim", "-g", group)
    before = owner.json("facts", "-g", group)["facts"]
    owner("export", "-g", group, "-o", file)
    piped = owner("export", "-g", group).stdout_bytes
    assert piped.splitlines()[1:] == file.read_bytes().splitlines()[1:]

    owner("groups", "delete", group, exits=2)
    owner("groups", "delete", group, "--yes")
    owner("export", "-g", group, "-o", file, exits=5)
    assert "`graphsvc restore`" in owner("import", file, "--dry-run", exits=2).stderr
    assert "truncated" in owner("restore", "-", "-g", group, input=piped[:-20], exits=2).stderr
    owner("restore", file, "-g", group)
    assert owner.json("facts", "-g", group)["facts"] == before
