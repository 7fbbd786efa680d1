import json
from uuid import uuid4

import pytest
from typer.testing import CliRunner

from graphsvc.cli.main import app
from tests.harness import ADMIN_KEY


class Shell:
    """Runs `graphsvc ARGUMENTS` and checks its exit code."""

    def __init__(self, **environment):
        self._runner = CliRunner(env=environment)

    def __call__(self, *arguments, exits=0, input=None):
        result = self._runner.invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)


@pytest.fixture
def owner(url):
    return Shell(GRAPHSVC_URL=url, GRAPHSVC_KEY=ADMIN_KEY)


@pytest.fixture
def name():
    return f"cli-{uuid4().hex[:12]}"


@pytest.fixture
def run(url, owner, name, monkeypatch):
    """The shell of a new principal."""
    monkeypatch.setenv("GRAPHSVC_URL", url)
    monkeypatch.setenv("GRAPHSVC_KEY", owner("keys", "create", name, "-a", f"team={name}").stdout.strip())
    return Shell()


@pytest.fixture
def team(owner, name):
    """A shared group in which that principal writes and reviews."""
    rule = f'principal.team == "{name}"'
    owner("groups", "create", name, "--write", rule, "--review", rule)
    return name
