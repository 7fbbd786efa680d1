"""Starting the service: Neo4j, the models, the schema, and then HTTP."""

import gc
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

import uvicorn
from pydantic import SecretStr, ValidationError

from graphsvc.access.principals import new_key
from graphsvc.client.owner_key import announced, owner_key
from graphsvc.contract.errors import StartupError, Unavailable
from graphsvc.contract.settings import Settings
from graphsvc.runtime.embedded import Connection, EmbeddedNeo4j, reached_neo4j
from graphsvc.runtime.logs import json_logs
from graphsvc.runtime.processes import further_workers, shared_metrics
from graphsvc.store.database import Database
from graphsvc.store.disk import Disk
from graphsvc.store.migrations import require_own_schema

if TYPE_CHECKING:
    from graphsvc.core.service import Memory

_BACKLOG = 2048
# A search lets go of the interpreter's lock a hundred times, and beside an import waits this long for each.
_SWITCH_SECONDS = 0.0002


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        causes = (
            "".join(f"GRAPHSVC_{str(name).upper()}: " for name in e["loc"][:1])
            + e["msg"].removeprefix("Value error, ")
            for e in error.errors()
        )
        raise StartupError("; ".join(causes)) from None


def serve(
    settings: Settings,
    host: str,
    port: int,
    *,
    demo: bool,
    on_ready: Callable[[str, str], None],
    workers: int = 1,
) -> None:
    """Runs until it is stopped. `on_ready` gets the service's URL and its admin key."""
    # uvicorn raises the signal again once it has drained; exiting then still stops Neo4j.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        stack.enter_context(json_logs(settings.log_level))
        embedded = None if settings.neo4j_uri else stack.enter_context(EmbeddedNeo4j(settings))
        listener = stack.enter_context(_bound(host, port))
        if workers > 1:
            stack.enter_context(shared_metrics(settings.data_dir))
        reaching, admin_key = _reaching(settings, embedded), _admin_key(settings)
        disk = embedded.disk if embedded else None
        memory = stack.enter_context(_loaded(reaching, admin_key, disk))
        server = _Server(memory)
        if embedded:
            embedded.wait_until_ready()
        _open(memory)
        if demo:
            _load_demo(memory)
        work = partial(_work, reaching, admin_key, disk, listener)
        server.on_stop = stack.enter_context(further_workers(workers - 1, work))
        url = _url(listener)
        stack.enter_context(announced(settings.data_dir, url))
        listener.listen(_BACKLOG)
        on_ready(url, admin_key)
        Thread(target=_rehearse, args=[memory], daemon=True).start()
        server.run([listener])


def _work(
    settings: Settings, admin_key: str, disk: Disk | None, listener: socket.socket, ready: Callable[[], None]
) -> None:
    """The life of each further worker."""
    with json_logs(settings.log_level), _loaded(settings, admin_key, disk) as memory:
        server = _Server(memory)
        memory.database.connect()
        ready()
        server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, memory: "Memory") -> None:
        with _lasting_objects():
            from graphsvc.doors.http.app import create_app

            app = create_app(memory)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=_BACKLOG,
            timeout_graceful_shutdown=20,
        )
        super().__init__(config)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.on_stop: Callable[[], None] = lambda: None

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.on_stop()
        await super().shutdown(sockets)


@contextmanager
def opened_database(settings: Settings) -> Iterator[Database]:
    """For work that is done while the service is stopped."""
    with ExitStack() as stack:
        embedded = None if settings.neo4j_uri else stack.enter_context(EmbeddedNeo4j(settings))
        if embedded:
            embedded.wait_until_ready()
        disk = embedded.disk if embedded else None
        database = stack.enter_context(closing(_database(_reaching(settings, embedded), disk)))
        database.connect()
        yield database


@contextmanager
def opened_memory(settings: Settings, *, restoring: bool) -> Iterator["Memory"]:
    """For a backup or its restore, whether or not the service is running."""
    with ExitStack() as stack:
        server, disk = None, None
        if not settings.neo4j_uri:
            server, disk = stack.enter_context(reached_neo4j(settings, may_be_new=restoring))
        database = stack.enter_context(closing(_database(_reaching(settings, server), disk)))
        from graphsvc.core.service import load_memory

        # This process signs nobody in, so it needs no lasting key.
        memory = load_memory(settings, database, new_key())
        if restoring:
            _open(memory, restoring=True)
        else:
            database.connect()
            require_own_schema(database)
        yield memory


def _database(settings: Settings, disk: Disk | None) -> Database:
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
    return Database(settings.neo4j_uri or "", settings.neo4j_user, password, settings.neo4j_database, disk)


@contextmanager
def _loaded(settings: Settings, admin_key: str, disk: Disk | None) -> Iterator["Memory"]:
    with closing(_database(settings, disk)) as database:
        with _lasting_objects():
            # Imported here, so that Neo4j boots while these libraries and the models load.
            from graphsvc.core.service import load_memory

            memory = load_memory(settings, database, admin_key)
        yield memory


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Scanning what loads once would take a third of the start, and later pause requests."""
    gc.disable()
    try:
        yield
        gc.collect()
        gc.freeze()
    finally:
        gc.enable()


def _open(memory: "Memory", *, restoring: bool = False) -> None:
    from graphsvc.core.opening import open_database

    open_database(memory, restoring=restoring)


def _rehearse(memory: "Memory") -> None:
    """Neo4j takes seconds to plan its first search, which is longer than a hook will wait."""
    from graphsvc.contract.queries import SearchQuery
    from graphsvc.core.caller import sign_in
    from graphsvc.features.search import search

    with suppress(Unavailable):
        search(sign_in(memory, memory.admin_key), SearchQuery(query="rehearsal", group="personal"))


def _load_demo(memory: "Memory") -> None:
    from graphsvc.core.caller import sign_in
    from graphsvc.runtime.demo import load_demo

    load_demo(sign_in(memory, memory.admin_key))


def _reaching(settings: Settings, embedded: EmbeddedNeo4j | Connection | None) -> Settings:
    """Settings with which any process reaches this service's Neo4j."""
    if embedded is None:
        return settings
    login = {"neo4j_user": embedded.user, "neo4j_password": SecretStr(embedded.password)}
    return settings.model_copy(update={"neo4j_uri": embedded.uri, "neo4j_database": "neo4j", **login})


def _admin_key(settings: Settings) -> str:
    if settings.admin_key:
        return settings.admin_key.get_secret_value()
    try:
        return owner_key(settings.data_dir)
    except OSError as error:
        raise StartupError(f"Cannot keep the admin key in GRAPHSVC_DATA_DIR: {error}") from error


@contextmanager
def _bound(host: str, port: int) -> Iterator[socket.socket]:
    """Bound early, so that a taken port is reported before the wait for Neo4j."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise StartupError(f"Cannot listen on {host}:{port} ({error.strerror}). Try --port.") from None
        yield listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
