"""The embedded server's life: start, readiness, restart after a crash or a failed write, stop."""

import logging
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import neo4j
import psutil
from filelock import FileLock, Timeout

from graphsvc.contract.errors import StartupError
from graphsvc.contract.settings import Settings
from graphsvc.runtime.embedded.ballast import trim_ballast
from graphsvc.runtime.embedded.health import is_broken, state_of
from graphsvc.runtime.embedded.home import Connection, Home
from graphsvc.runtime.embedded.jars import fetch_jars, pinned_jars
from graphsvc.runtime.embedded.java import Java
from graphsvc.runtime.embedded.processes import find_servers, stop, tethered
from graphsvc.store.database import quiet_driver
from graphsvc.store.disk import Disk

logger = logging.getLogger(__name__)

LONGEST_PAUSE_SECONDS = 30
_DISK_POLL_SECONDS = 0.25
_HEALTH_POLL_SECONDS = 3
_LAST_REPLY_SECONDS = 2
# By then the server has loaded the classes that a start and a search need.
_ARCHIVE_AFTER_SECONDS = 120


class EmbeddedNeo4j:
    """Entering launches the server and returns while it boots. Leaving stops it."""

    uri: str
    user: str
    password: str
    disk: Disk

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = Home(settings.data_dir)
        self._was_ready = False
        self._stopping = threading.Event()
        self._launching = threading.Lock()

    @property
    def pid(self) -> int:
        return self._process.pid

    def __enter__(self) -> Self:
        if platform.system() == "Windows":
            raise StartupError(
                "The embedded Neo4j does not run on Windows. Run graphsvc in WSL or with Docker Compose, "
                "or set GRAPHSVC_NEO4J_URI to a Neo4j of your own."
            )
        with ExitStack() as cleanup:
            try:
                self._home.create()
                cleanup.enter_context(FileLock(self._home.lock, blocking=False, thread_local=False))
                self.disk = Disk.under(self._home.folder)
                self._java = self._prepare()
                self._process = self._java.start_server()
            except Timeout:
                raise StartupError(
                    f"Another graphsvc is already using {self._home.folder.parent}. "
                    "Stop it, or set GRAPHSVC_DATA_DIR to another folder."
                ) from None
            except OSError as error:
                raise StartupError(
                    f"Cannot run Neo4j in the data folder (GRAPHSVC_DATA_DIR): {error}"
                ) from error
            self._supervisor = threading.Thread(target=self._supervise, name="neo4j-supervisor", daemon=True)
            self._supervisor.start()
            for watch in (self._watch_disk, self._watch_health):
                threading.Thread(target=watch, name="neo4j-watch", daemon=True).start()
            self._archiver = threading.Thread(target=self._archive_classes, name="neo4j-archive", daemon=True)
            self._archiver.start()
            self._unlock = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._unlock:
            with self._launching:
                self._stopping.set()
            if self._process.returncode is None:
                with suppress(psutil.NoSuchProcess):
                    stop(psutil.Process(self.pid))
            self._supervisor.join()
            self._archiver.join()

    def wait_until_ready(self) -> None:
        """There is no time limit, because recovery after a crash can take minutes."""
        with quiet_driver(self.uri, self.user, self.password) as driver:
            while not self._is_online(driver):
                if not self._supervisor.is_alive():
                    raise StartupError(f"Neo4j stopped while starting: {self._home.failure()}")
                time.sleep(0.1)
        self._was_ready = True

    def _prepare(self) -> Java:
        settings, home = self._settings, self._home
        jars = fetch_jars(pinned_jars(), settings.cache_dir.expanduser().resolve(), settings.maven_mirror)
        java = Java(settings.java, jars, home)
        for orphan in find_servers(home):
            logger.warning("Stopping the Neo4j (process %d) that an earlier run left behind", orphan.pid)
            stop(orphan)
        trim_ballast(self.disk)
        home.log.write_bytes(b"")
        home.configure()
        if not home.password_file.exists():
            java.set_new_password()
        connection = home.connection()
        self.uri, self.user, self.password = connection.uri, connection.user, connection.password
        return java

    def _is_online(self, driver: neo4j.Driver) -> bool:
        try:
            state = state_of(driver)
        except neo4j.exceptions.AuthError as error:
            raise StartupError(
                f"Neo4j refuses the password in {self._home.password_file}. If you changed it, write the new "
                "one there."
            ) from error
        if state.failure:
            raise StartupError(f"Neo4j cannot open its database: {state.failure} (see {self._home.log})")
        return state.is_online

    def _archive_classes(self) -> None:
        started = self._process
        if not self._stopping.wait(_ARCHIVE_AFTER_SECONDS) and self._was_ready and self._process is started:
            self._java.make_archive(self._stopping)

    def _watch_disk(self) -> None:
        while not self._stopping.wait(_DISK_POLL_SECONDS):
            trim_ballast(self.disk)

    def _watch_health(self) -> None:
        """After a failed write Neo4j lives on, and refuses all work. It recovers as it does from a crash."""
        with quiet_driver(self.uri, self.user, self.password) as driver:
            while not self._stopping.wait(_HEALTH_POLL_SECONDS):
                process = self._process
                if self._was_ready and is_broken(driver) and self._can_recover():
                    logger.error("Neo4j stopped its database, as it does when the disk is full.")
                    # The write that failed may still be waiting for its reply, which names the cause.
                    self._stopping.wait(_LAST_REPLY_SECONDS)
                    process.kill()

    def _can_recover(self) -> bool:
        with suppress(OSError):
            return not self._stopping.is_set() and self.disk.free > self.disk.reserve // 16
        return False

    def _supervise(self) -> None:
        """Start the server again whenever it dies, on the same port, so that drivers reconnect."""
        pause = 0.5
        while True:
            started = time.monotonic()
            with tethered(self.pid):
                status = self._process.wait()
            if self._stopping.is_set() or not self._was_ready:
                return
            crash_loop = time.monotonic() - started < LONGEST_PAUSE_SECONDS
            pause = min(pause * 2, LONGEST_PAUSE_SECONDS) if crash_loop else 0.5
            logger.error("Neo4j exited with status %d and is being restarted; see %s", status, self._home.log)
            self._stopping.wait(pause)
            with self._launching:
                if self._stopping.is_set():
                    return
                self._process = self._java.start_server()


def running_neo4j(data_dir: Path) -> Connection:
    """How to reach the embedded server that is running on `data_dir`."""
    home = Home(data_dir)
    if not find_servers(home):
        raise StartupError(f"No embedded Neo4j is running on {data_dir}. Start it with `graphsvc serve`.")
    try:
        return home.connection()
    except OSError as error:
        raise StartupError(f"Only the user who runs the service can read its password: {error}") from error


@contextmanager
def reached_neo4j(settings: Settings, *, may_be_new: bool) -> Iterator[tuple[Connection, Disk]]:
    """The server that is running on the data folder, or else one that runs for as long as the block."""
    home = Home(settings.data_dir)
    if find_servers(home):
        yield running_neo4j(settings.data_dir), Disk.under(home.folder)
    elif not may_be_new and not home.folder.exists():
        raise StartupError(
            f"There is no database in {settings.data_dir}. Run this where the service runs, with its "
            "GRAPHSVC_DATA_DIR or GRAPHSVC_NEO4J_URI."
        )
    else:
        with EmbeddedNeo4j(settings) as server:
            server.wait_until_ready()
            yield home.connection(), server.disk
