"""The connection to Neo4j. No driver type or exception leaves this package."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import neo4j
from neo4j import exceptions

from graphsvc.model.errors import OverLimit, StartupError, Unavailable

Row = dict[str, Any]


class Reader(Protocol):
    """The database, or a transaction that also sees its own writes."""

    has_vector_search: bool

    def read(self, query: str, /, **parameters: Any) -> list[Row]: ...


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except exceptions.IncompleteCommit as error:
        raise Unavailable(
            "Neo4j went away during the commit, so the write may or may not be stored. "
            "Send it again with the same Idempotency-Key."
        ) from error
    except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
        raise Unavailable("Neo4j cannot be reached. Try again shortly.") from error
    except exceptions.ConnectionPoolError as error:
        raise Unavailable("Every connection to Neo4j is busy. Try again shortly.") from error
    except exceptions.Neo4jError as error:
        code = error.code or ""
        if "TransactionMemoryLimit" in code:
            raise OverLimit("This is too large for one Neo4j transaction; split it.") from error
        if error.is_retryable() or ".Transaction." in code or "Database" in code.rpartition(".")[2]:
            raise Unavailable(f"Neo4j could not finish the request ({code}). Try again shortly.") from error
        raise


def _rows(result: neo4j.Result) -> list[Row]:
    names = result.keys()
    return [dict(zip(names, record, strict=True)) for record in result]


class Transaction:
    def __init__(self, transaction: neo4j.Transaction, has_vector_search: bool) -> None:
        self._transaction = transaction
        self.has_vector_search = has_vector_search
        self.has_written = False

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return _rows(self._transaction.run(query, parameters))

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        self.has_written = True
        return self.read(query, **parameters)


class Database:
    def __init__(self, uri: str, user: str, password: str, name: str = "neo4j") -> None:
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password),
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=3,
                connection_acquisition_timeout=10,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise StartupError(f"GRAPHSVC_NEO4J_URI is not a Neo4j address: {error}") from None
        self._uri = uri
        self._name = name
        # A cluster's followers lag; bookmarks make them wait for this process's own writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if uri.startswith("neo4j") else None
        self.has_vector_search = False

    def connect(self) -> None:
        try:
            with translated_errors():
                [kernel] = self.read(
                    "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' "
                    "RETURN versions[0] AS version"
                )
        except exceptions.AuthError:
            raise StartupError(
                f"Neo4j at {self._uri} refused the login; check GRAPHSVC_NEO4J_USER and "
                "GRAPHSVC_NEO4J_PASSWORD."
            ) from None
        except Unavailable as error:
            raise StartupError(
                f"Neo4j at {self._uri} does not answer ({error.__cause__}). Start it, or unset "
                "GRAPHSVC_NEO4J_URI to use the embedded server."
            ) from None
        # Vector indexes filter by group and time from the 2026 releases on.
        self.has_vector_search = int(kernel["version"].partition(".")[0]) >= 2026

    def close(self) -> None:
        self._driver.close()

    def session(self, *, writes: bool) -> neo4j.Session:
        return self._driver.session(
            database=self._name,
            default_access_mode=neo4j.WRITE_ACCESS if writes else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        with translated_errors(), self.session(writes=False) as session:
            return _rows(session.run(query, parameters))

    @contextmanager
    def transaction(self, timeout: float = 600) -> Iterator[Transaction]:
        """Commits if the block wrote and did not raise. It never runs twice."""
        with (
            translated_errors(),
            self.session(writes=True) as session,
            session.begin_transaction(timeout=timeout) as opened,
        ):
            transaction = Transaction(opened, self.has_vector_search)
            yield transaction
            if not transaction.has_written:
                opened.rollback()

    def change_schema(self, statement: str, **parameters: Any) -> None:
        """Retried, because several processes may start at once."""
        with translated_errors(), self.session(writes=True) as session:
            try:
                session.execute_write(lambda transaction: transaction.run(statement, parameters).consume())
            except exceptions.ClientError as error:
                if "EquivalentSchemaRuleAlreadyExists" not in (error.code or ""):
                    raise StartupError(f"Neo4j refused a schema change: {error.message}") from None
