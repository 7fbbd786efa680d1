"""Boots are slow, so one server lives through all of these: orphaned, replaced, killed and stopped."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import neo4j
import psutil
import pytest

from graphsvc.embedded import EmbeddedNeo4j, running_neo4j
from graphsvc.model.errors import StartupError
from graphsvc.settings import Settings

SERVICE = """
import sys
from graphsvc.embedded import EmbeddedNeo4j
from graphsvc.settings import Settings
with EmbeddedNeo4j(Settings(data_dir=sys.argv[1])) as server:
    print(server.pid, flush=True)
    sys.stdin.read()
"""


@contextmanager
def service_process(folder):
    command = [sys.executable, "-c", SERVICE, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as service:
        parent, server = psutil.Process(service.pid), psutil.Process(int(service.stdout.readline()))
        assert eventually(lambda: len(parent.children()) == 2)  # Neo4j and its tether
        yield parent, server


def query(server, cypher):
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
        return [record[0] for record in driver.execute_query(cypher).records]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A service on a folder whose last service was killed and left its Neo4j running."""
    folder = tmp_path_factory.mktemp("data with spaces")
    with ExitStack() as stack:
        with service_process(folder) as (service, orphan):
            stack.callback(lambda: has_ended(orphan) or orphan.kill())
            for process in {*service.children()} - {orphan}:
                process.kill()
            service.kill()
        assert not has_ended(orphan)
        server = stack.enter_context(EmbeddedNeo4j(Settings(data_dir=folder)))
        server.wait_until_ready()
        yield SimpleNamespace(folder=folder, server=server, orphan=orphan)
        last = psutil.Process(server.pid)
    assert has_ended(last)
    assert (folder / "neo4j/logs/console.log").read_text().rstrip().endswith("Stopped.")


def test_the_next_start_stops_an_orphan(run):
    assert has_ended(run.orphan)
    assert query(run.server, "RETURN 1") == [1]


def test_a_second_service_on_the_folder_is_refused(run):
    with pytest.raises(StartupError, match="Another graphsvc"), EmbeddedNeo4j(Settings(data_dir=run.folder)):
        pass
    assert query(run.server, "RETURN 1") == [1]


def test_every_socket_is_on_loopback(run):
    sockets = psutil.Process(run.server.pid).net_connections("inet")
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} == {"127.0.0.1"}
    assert [each.status for each in sockets].count(psutil.CONN_LISTEN) == 1


def test_only_the_owner_can_learn_the_password(run):
    process = psutil.Process(run.server.pid)
    assert run.server.password not in f"{process.cmdline()} {process.environ()}"
    assert (run.folder / "neo4j/password").stat().st_mode & 0o077 == 0


def test_a_terminals_ctrl_c_does_not_reach_neo4j(run):
    assert os.getpgid(run.server.pid) != os.getpgrp()


def test_a_killed_neo4j_returns_on_the_same_port_with_its_writes(run):
    before = running_neo4j(run.folder)
    query(before, "CREATE (:Note {text: 'before the kill'})")
    killed = psutil.Process(run.server.pid)
    killed.kill()
    run.server.wait_until_ready()
    assert run.server.pid != killed.pid
    assert "before the kill" in query(before, "MATCH (note:Note) RETURN note.text")


@pytest.fixture
def unbooted(tmp_path):
    """A data folder that is spared the slow step of setting a password."""
    (tmp_path / "neo4j").mkdir()
    (tmp_path / "neo4j/password").write_text("unused")
    return tmp_path


def test_neo4j_stops_when_the_service_is_killed(unbooted):
    with service_process(unbooted) as (service, server):
        service.kill()
    assert eventually(lambda: has_ended(server))


def test_a_server_that_cannot_boot_gives_its_reason(unbooted, monkeypatch):
    monkeypatch.setenv("_JAVA_OPTIONS", "-Xmx1k")
    with EmbeddedNeo4j(Settings(data_dir=unbooted)) as server, pytest.raises(StartupError, match="heap"):
        server.wait_until_ready()


def test_a_wrong_java_is_named_and_frees_the_folder(tmp_path):
    for _ in range(2):
        settings = Settings(data_dir=tmp_path, java=tmp_path / "absent")
        with pytest.raises(StartupError, match="GRAPHSVC_JAVA"), EmbeddedNeo4j(settings):
            pass


def test_an_idle_folder_has_no_address(tmp_path):
    with pytest.raises(StartupError, match="No embedded Neo4j is running"):
        running_neo4j(tmp_path)
