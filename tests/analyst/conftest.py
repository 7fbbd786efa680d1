import pytest
from neo4j import GraphDatabase

from graphsvc.embedded import EmbeddedNeo4j
from graphsvc.settings import Settings
from tests.analyst.world import PlainNeo4j, World


@pytest.fixture(scope="session")
def world(admin, memory):
    return World(admin, memory.database)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A second server, since Neo4j Community has one database and these queries name no group."""
    with EmbeddedNeo4j(Settings(_env_file=None, data_dir=tmp_path_factory.mktemp("plain"))) as server:
        server.wait_until_ready()
        login = (server.user, server.password)
        with GraphDatabase.driver(
            server.uri, auth=login, telemetry_disabled=True, notifications_min_severity="OFF"
        ) as driver:
            yield PlainNeo4j(driver)
