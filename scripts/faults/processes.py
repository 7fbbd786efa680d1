"""Two API processes on one Neo4j, and the requests that are sent to them."""

import multiprocessing
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import psutil

from graphsvc.__main__ import main
from graphsvc.runtime.embedded import EmbeddedNeo4j
from scripts.faults.outcome import Outcome

# Far longer than anything should take, so that a hang is reported and a busy machine is not.
PATIENCE_SECONDS = 300

# Each is forked from a process that has the libraries imported, which is most of a start.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        __name__,
        "graphsvc.cli.main",
        "graphsvc.runtime.server",
        "graphsvc.doors.http.app",
        "graphsvc.doors.http.routes.mcp",
        "graphsvc.language.extraction.graphiti",
    ]
)


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(0.1)


def _serve(folder: Path, log: Path, environment: dict[str, str]) -> None:
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["graphsvc", "serve", "--port", "0"]
    main()


class Api:
    """One `graphsvc serve`. It takes a new port at each start, and gets no request while it is dead."""

    def __init__(self, folder: Path, settings: dict[str, str], http: httpx.Client, outcome: Outcome) -> None:
        folder.mkdir()
        self.name, self.log = folder.name, folder / "log"
        self._http, self._outcome, self._folder = http, outcome, folder
        # A database or a model that is named in the caller's environment may be a live one.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GRAPHSVC_")}
        kept = {name: os.environ[name] for name in ("GRAPHSVC_CACHE_DIR",) if name in os.environ}
        self._environment = inherited | kept | settings | {"GRAPHSVC_DATA_DIR": str(folder)}
        self._url: str | None = None

    def start(self) -> None:
        self._process = _PROCESSES.Process(target=_serve, args=(self._folder, self.log, self._environment))
        self._process.start()

    def kill(self) -> None:
        self._url = None
        self._process.kill()
        self._process.join()

    def is_ready(self) -> bool:
        if not self._process.is_alive():
            raise RuntimeError(f"{self.name} stopped by itself:\n{self.log.read_text()[-2000:]}")
        if self._url is None:
            for connection in psutil.Process(self._process.pid).net_connections():
                if connection.status == psutil.CONN_LISTEN:
                    self._url = f"http://127.0.0.1:{connection.laddr.port}"
        return self.send("GET", "/readyz") is not None

    def send(self, method: str, path: str, **arguments: Any) -> httpx.Response | None:
        """None if the process or Neo4j was away. Any other failure is the service's own, and is noted."""
        url, started = self._url, time.monotonic()
        if url is None:
            return None
        try:
            response = self._http.request(method, url + path, **arguments)
        except httpx.TransportError as error:
            if self._url == url:
                self._outcome.fail(f"{method} {path} got no answer from a living process: {error!r}")
            return None
        if response.status_code == 503:
            self._outcome.saw_503(time.monotonic() - started, "Retry-After" in response.headers)
            return None
        if response.is_error:
            self._outcome.fail(f"{method} {path} answered {response.status_code}: {response.text[:300]}")
        return response


@contextmanager
def running_apis(
    folder: Path, neo4j: EmbeddedNeo4j, settings: dict[str, str], outcome: Outcome
) -> Iterator[list[Api]]:
    """Both start at once, so they also race to create the schema."""
    key = secrets.token_urlsafe()
    settings = settings | {
        "GRAPHSVC_NEO4J_URI": neo4j.uri,
        "GRAPHSVC_NEO4J_PASSWORD": neo4j.password,
        "GRAPHSVC_ADMIN_KEY": key,
        "GRAPHSVC_CONCURRENT_REQUESTS": "64",
    }
    headers = {"Authorization": f"Bearer {key}", "Connection": "close"}
    with ExitStack() as stack:
        http = stack.enter_context(httpx.Client(headers=headers, timeout=PATIENCE_SECONDS, trust_env=False))
        apis = [Api(folder / f"api-{number}", settings, http, outcome) for number in (1, 2)]
        for api in apis:
            api.start()
            stack.callback(api.kill)
        wait_for(lambda: all(api.is_ready() for api in apis), "the API processes to start")
        yield apis
