"""Java's archive of the classes that Neo4j uses, which spares each later start a third of its work.

A server that has none lists the classes that it loads, and the archive is made from that list.
"""

import hashlib
import logging
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil
from filelock import FileLock, Timeout

logger = logging.getLogger(__name__)

# It takes about 200 MB, and must not be what fills a disk.
_FREE_BYTES = 2 * 2**30
_POLL_SECONDS = 0.1


class ClassArchive:
    def __init__(self, program: Path, jars: Sequence[Path], class_list: Path) -> None:
        # Java passes over an archive once any of these files has changed.
        files = [(str(file), file.stat().st_mtime_ns) for file in (program, *jars)]
        self.file = jars[0].with_name(f"{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}.jsa")
        self._class_list = class_list

    def server_flags(self) -> list[str]:
        if self.file.exists():
            return [f"-XX:SharedArchiveFile={self.file}", "-XX:+VerifySharedSpaces"]
        return [f"-XX:DumpLoadedClassList={self._class_list}"]

    def make(self, start_java: Callable[..., subprocess.Popen[bytes]], stopping: Event) -> None:
        """At the lowest priority. Without it a start is only slower, so no failure is passed on."""
        try:
            with FileLock(self.file.with_name("archive.lock"), blocking=False):
                if not self.file.exists() and shutil.disk_usage(self.file.parent).free > _FREE_BYTES:
                    self._dump(start_java, stopping)
        except Timeout:
            pass
        except (OSError, subprocess.CalledProcessError) as error:
            logger.warning(
                "Java's class archive was not made, so starts are slower: %s", type(error).__name__
            )

    def _dump(self, start_java: Callable[..., subprocess.Popen[bytes]], stopping: Event) -> None:
        for outdated in self.file.parent.glob("*.jsa*"):
            outdated.unlink()
        listed, partial = (self.file.with_suffix(f".jsa.{name}") for name in ("classes", "partial"))
        try:
            # The server may be in the middle of a line.
            listed.write_bytes(self._class_list.read_bytes().rpartition(b"\n")[0])
            files = (f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={partial}")
            with start_java("-Xshare:dump", "-Xlog:disable", "-XX:TieredStopAtLevel=1", *files) as dump:
                with suppress(psutil.Error):
                    psutil.Process(dump.pid).nice(19)
                while dump.poll() is None:
                    if stopping.wait(_POLL_SECONDS):
                        dump.kill()
                        return
            if dump.returncode:
                raise subprocess.CalledProcessError(dump.returncode, dump.args)
            partial.replace(self.file)
        finally:
            for file in (listed, partial):
                file.unlink(missing_ok=True)
