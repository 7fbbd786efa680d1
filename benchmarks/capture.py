"""How well passive capture tells memories from the rest of a conversation.

    python -m benchmarks.capture [TRANSCRIPTS_FOLDER]

The messages in `capture_messages/` are model-labelled. Rules are developed on `development.jsonl`;
`held_out.jsonl` is only scored, so its misses are never printed.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple, get_args

from graphsvc.capture.screening import Kept, screen
from graphsvc.files.transcripts import Turn, read_transcript
from graphsvc.model.capture import CaptureSettings, Message, Sensitivity

MESSAGES = Path(__file__).with_name("capture_messages")


class Score(NamedTuple):
    messages: int
    precision: float
    recall: float
    right_type: float


def signal_of(text: str, sensitivity: Sensitivity = "normal") -> str | None:
    verdict = screen(Message(role="user", content=text), CaptureSettings(sensitivity=sensitivity))
    return verdict.signal if isinstance(verdict, Kept) else None


def score(path: Path, sensitivity: Sensitivity = "normal") -> Score:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    pairs = [(row["signal"], signal_of(row["text"], sensitivity)) for row in rows]
    hits = [label == found for label, found in pairs if label and found]
    kept, wanted = sum(bool(found) for _, found in pairs), sum(bool(label) for label, _ in pairs)
    return Score(len(rows), len(hits) / kept, len(hits) / wanted, sum(hits) / len(hits))


def main() -> None:
    parser = argparse.ArgumentParser(description="Score passive capture.")
    parser.add_argument("transcripts", nargs="?", type=Path, help="a folder of agents' transcripts")
    folder = parser.parse_args().transcripts
    print(f"{'set':14}{'sensitivity':13}messages  precision  recall  right type")
    for path in sorted(MESSAGES.glob("*.jsonl")):
        for sensitivity in get_args(Sensitivity):
            count, precision, recall, right_type = score(path, sensitivity)
            print(f"{path.stem:14}{sensitivity:13}{count:8}{precision:11.2f}{recall:8.2f}{right_type:12.2f}")
    for path in sorted(folder.iterdir()) if folder else []:
        turns = [item for item in read_transcript(path) if isinstance(item, Turn)]
        print(
            f"{path.name}: {len(turns)} typed by the user, {sum(bool(signal_of(t.text)) for t in turns)} kept"
        )


if __name__ == "__main__":
    main()
