"""Starting the service: Neo4j, the models, the schema, and then HTTP."""

import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

import uvicorn
from pydantic import ValidationError

from graphsvc.embedded import EmbeddedNeo4j
from graphsvc.model.errors import StartupError
from graphsvc.owner_key import announced, owner_key
from graphsvc.settings import Settings
from graphsvc.store.database import Database


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        causes = (f"GRAPHSVC_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise StartupError("; ".join(causes)) from None


def serve(
    settings: Settings, host: str, port: int, *, demo: bool, on_ready: Callable[[str, str], None]
) -> None:
    """Runs until it is stopped. `on_ready` gets the service's URL and its admin key."""
    # uvicorn raises the signal again once it has drained; exiting then still stops Neo4j.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        embedded = None if settings.neo4j_uri else stack.enter_context(EmbeddedNeo4j(settings))
        listener = stack.enter_context(_bound(host, port))
        # Imported here, so that Neo4j boots while these libraries and the models load.
        from graphsvc.api.app import create_app
        from graphsvc.memory.caller import sign_in
        from graphsvc.memory.demo import load_demo
        from graphsvc.memory.service import load_memory

        memory = load_memory(settings, _database(settings, embedded), _admin_key(settings))
        stack.enter_context(closing(memory.database))
        app = create_app(memory)
        if embedded:
            embedded.wait_until_ready()
        memory.open()
        if demo:
            load_demo(sign_in(memory, memory.admin_key))
        url = _url(listener)
        stack.enter_context(announced(settings.data_dir, url))
        listener.listen(2048)
        on_ready(url, memory.admin_key)
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=20)
        uvicorn.Server(config).run([listener])


def _database(settings: Settings, embedded: EmbeddedNeo4j | None) -> Database:
    if embedded:
        return Database(embedded.uri, embedded.user, embedded.password)
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
    return Database(settings.neo4j_uri or "", settings.neo4j_user, password, settings.neo4j_database)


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
