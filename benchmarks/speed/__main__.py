"""Measures graphsvc against its speed targets, and prints a Markdown table. See docs/explanation/speed.md."""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import crowds, footprint, million, nearest, routes, searching, writing
from benchmarks.speed.peers import comparison
from benchmarks.speed.stores import Stores

# Reads come before the writes that would grow the stores.
PARTS = {
    "nearest": nearest.nearest,
    "search": searching.search,
    "past": searching.past,
    "context": searching.context,
    "million": million.million,
    "write": writing.write,
    "routes": routes.routes,
    "history": writing.history,
    "import": writing.importing,
    "peers": comparison.peers,
    "memory": footprint.memory,
    "groups": crowds.groups,
    "start": footprint.start,
    "cold": footprint.cold,
    "chats": comparison.chats,
}
_PROGRAMS = ("postgres", *comparison.PEERS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the loaded stores, and reuse them")
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="the folder that holds conversations.jsonl"
    )
    for name in _PROGRAMS:
        parser.add_argument(f"--{name}", type=Path, metavar="BIN", help=f"the folder of {name}'s programs")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {min(unknown)}")
    programs = {name: path.absolute() for name in _PROGRAMS if (path := getattr(arguments, name))}
    if programs and "postgres" not in programs:
        parser.error("the peers need --postgres, with pgvector")
    with TemporaryDirectory(prefix="graphsvc-speed-") as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        print("| What | Figures | Ratio | Target | |\n| --- | --- | --- | --- | --- |")
        with Stores(folder, programs, arguments.data) as stores:
            for name in filter(lambda name: name in (arguments.parts or PARTS), PARTS):
                started = time.monotonic()
                for row in PARTS[name](stores):
                    print(row, flush=True)
                seconds, load = time.monotonic() - started, os.getloadavg()[0]
                print(f"{name}: {seconds:.0f} s, load average {load:.1f}", file=sys.stderr)


if __name__ == "__main__":
    main()
