"""The figures for extraction, the dedup gate and search, as JSON: `python -m benchmarks.quality DATA`."""

import argparse
import json
from pathlib import Path

from benchmarks import extraction, gate, recall

_FILES = ("triples.jsonl", "pairs.jsonl", "conversations.jsonl")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help=f"the folder that holds {', '.join(_FILES)}")
    folder = arguments.parse_args().data
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        arguments.error(f"{folder} has no {', '.join(missing)}")
    measures = {"extraction": extraction.measure, "gate": gate.measure, "search": recall.measure}
    print(json.dumps({name: measure(folder) for name, measure in measures.items()}, indent=2))


if __name__ == "__main__":
    main()
