"""Reading a database that Graphiti wrote. The command line does this, and never the service."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import neo4j
from neo4j import exceptions

from graphsvc.contract.errors import StartupError
from graphsvc.model.times import in_utc, parse_time
from graphsvc.store.database import AURA_NAMES, is_unknown_database, quiet_driver

_NEO4J_ONLY = "Only Neo4j can be read: not FalkorDB (the default of Graphiti's server), Kuzu or Neptune."
_IN_GROUP = "coalesce(x.group_id, '') = $group"
_ENTITY_FIELDS = ["uuid", "name", "group_id", "summary", "created_at", "name_embedding", "labels"]
_EDGE_FIELDS = [
    *("uuid", "name", "group_id", "fact", "fact_embedding", "episodes", "reference_time"),
    *("created_at", "expired_at", "valid_at", "invalid_at", "source_node_uuid", "target_node_uuid"),
    *("source_uuid", "target_uuid"),
]


@dataclass(frozen=True)
class SourceEpisode:
    uuid: str
    name: str
    content: str
    source: str
    source_description: str
    created_at: datetime | None
    valid_at: datetime | None
    sagas: list[str]
    previous: list[str]


@dataclass(frozen=True)
class SourceEntity:
    uuid: str
    name: str
    created_at: datetime | None
    labels: list[str]
    has_summary: bool
    has_attributes: bool
    has_bare_mention: bool  # by an episode that states no fact about it


@dataclass(frozen=True)
class SourceEdge:
    uuid: str
    name: str
    fact: str
    subject: str  # the two entities' uuids
    object: str
    episodes: list[str]
    created_at: datetime | None
    expired_at: datetime | None
    valid_at: datetime | None
    invalid_at: datetime | None
    reference_time: datetime | None
    has_attributes: bool


class GraphitiSource:
    """Every session is a read session, in which the server itself refuses a write."""

    def __init__(self, uri: str, user: str, password: str, database: str) -> None:
        self._uri, self._database = uri, database
        try:
            self._driver = quiet_driver(uri, user, password, connection_timeout=10)
        except (exceptions.ConfigurationError, ValueError):
            raise StartupError(
                f"That is not a Neo4j address, such as bolt://localhost:7687. {_NEO4J_ONLY}"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.close()

    def is_graphsvc(self) -> bool:
        return bool(list(self._rows("MATCH (s:Graphsvc) RETURN 1 AS found LIMIT 1")))

    def group_ids(self) -> list[str]:
        query = "MATCH (x:Episodic|Entity) RETURN DISTINCT coalesce(x.group_id, '') AS id ORDER BY id"
        return [str(row["id"]) for row in self._rows(query)]

    def episodes(self, group: str) -> Iterator[SourceEpisode]:
        query = f"""{_nodes("Episodic", group)}
            RETURN x {{.uuid, .name, .content, .source, .source_description}} AS texts,
                x {{.created_at, .valid_at}} AS times,
                [(saga:Saga)-[:HAS_EPISODE]->(x) | toString(saga.name)] AS sagas,
                [(before:Episodic)-[:NEXT_EPISODE]->(x) | toString(before.uuid)] AS previous"""
        return (SourceEpisode(**_fields(row)) for row in self._rows(query, group=group))

    def entities(self, group: str) -> Iterator[SourceEntity]:
        """Oldest first, so that of two spellings of one name the first is kept."""
        query = f"""{_nodes("Entity", group)} WITH x ORDER BY x.created_at, x.uuid
            WITH x, [(x)-[f:RELATES_TO]-() | f.episodes] AS stating
            RETURN x {{.uuid, .name}} AS texts, x {{.created_at}} AS times, labels(x) AS labels,
                coalesce(x.summary, '') <> '' AS has_summary,
                any(key IN keys(x) WHERE NOT key IN $fields) AS has_attributes, stating,
                [(e:Episodic)-[:MENTIONS]->(x) | e.uuid] AS mentioning"""
        for row in self._rows(query, group=group, fields=_ENTITY_FIELDS):
            stating = {uuid for episodes in row.pop("stating") for uuid in episodes or []}
            is_bare = not stating.issuperset(row.pop("mentioning"))
            yield SourceEntity(**_fields(row), has_bare_mention=is_bare)

    def edges(self, group: str) -> Iterator[SourceEdge]:
        """An edge belongs to the group of the entity that it starts from."""
        query = f"""{_nodes("Entity", group)} MATCH (x)-[f:RELATES_TO]->(other)
            RETURN f {{.uuid, .name, .fact, subject: x.uuid, object: other.uuid}} AS texts,
                f {{.created_at, .expired_at, .valid_at, .invalid_at, .reference_time}} AS times,
                [uuid IN [] + coalesce(f.episodes, []) | toString(uuid)] AS episodes,
                any(key IN keys(f) WHERE NOT key IN $fields) AS has_attributes"""
        return (SourceEdge(**_fields(row)) for row in self._rows(query, group=group, fields=_EDGE_FIELDS))

    def community_ids(self, group: str) -> Iterator[str]:
        rows = self._rows(f"{_nodes('Community', group)} RETURN x.uuid AS id", group=group)
        return (str(row["id"]) for row in rows)

    def _rows(self, query: str, **parameters: Any) -> Iterator[dict[str, Any]]:
        """Streamed. A timeout of zero lifts the server's, since a large graph takes long to read."""
        try:
            with self._driver.session(database=self._database, default_access_mode=neo4j.READ_ACCESS) as s:
                for record in s.run(neo4j.Query(query, timeout=0), parameters):
                    yield dict(record)
        except exceptions.AuthError:
            raise StartupError(
                f"Neo4j at {self._uri} refused the login; check --user and GRAPHSVC_SOURCE_PASSWORD."
            ) from None
        except exceptions.Neo4jError as error:
            advice = f" Give its name with --database. {AURA_NAMES}" if is_unknown_database(error) else ""
            raise StartupError(f"Neo4j at {self._uri} could not be read: {error.message}{advice}") from None
        except (exceptions.DriverError, ValueError) as error:
            raise StartupError(f"Neo4j at {self._uri} does not answer: {error}\n{_NEO4J_ONLY}") from None


def _nodes(label: str, group: str) -> str:
    """Only a plain comparison uses Graphiti's index, and only the default group can be unset."""
    return f"MATCH (x:{label}) WHERE {'x.group_id = $group' if group else _IN_GROUP}"


def _fields(row: dict[str, Any]) -> dict[str, Any]:
    texts = {name: "" if value is None else str(value) for name, value in row.pop("texts").items()}
    times = {name: _time(value) for name, value in row.pop("times").items()}
    return row | texts | times


def _time(value: object) -> datetime | None:
    """Graphiti stores zoned datetimes, but a graph that came through JSON or CSV may hold text."""
    with suppress(ValueError, OverflowError):
        if isinstance(value, neo4j.time.DateTime):
            return in_utc(value.to_native())
        return parse_time(str(value))
    return None
