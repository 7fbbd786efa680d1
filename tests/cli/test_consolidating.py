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
