from contextlib import closing

import pytest

from graphsvc.embedded import EmbeddedNeo4j
from graphsvc.settings import Settings
from graphsvc.store.database import Database


@pytest.fixture(scope="package")
def _second_server(tmp_path_factory):
    with EmbeddedNeo4j(Settings(data_dir=tmp_path_factory.mktemp("second"))) as server:
        server.wait_until_ready()
        yield server


@pytest.fixture(scope="module")
def empty_neo4j(_second_server):
    """A server that no other test uses, with no data and no schema. Neo4j Community has one database."""
    server = _second_server
    server.wait_until_ready()
    with closing(Database(server.uri, server.user, server.password)) as database:
        for row in database.read("SHOW CONSTRAINTS YIELD name"):
            database.change_schema(f"DROP CONSTRAINT {row['name']}")
        for row in database.read("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'"):
            database.change_schema(f"DROP INDEX {row['name']}")
        database.change_schema("MATCH (n) DETACH DELETE n")
    return server
