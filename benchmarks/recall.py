"""Recall@10 of search on conversations.jsonl, through the HTTP API: `python -m benchmarks.recall DATA`."""

import argparse
import json
from pathlib import Path
from statistics import fmean
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.service import running_service

# The ranking's weights were chosen on the file's first chats, and never on the rest.
_TUNED_ON = 3


def load(client: httpx.Client, chat: dict[str, Any]) -> str:
    """A new group, with one episode for each turn. A turn's id is metadata, which search does not read."""
    group = f"recall-{uuid4().hex[:10]}"
    client.put(f"/v1/groups/{group}", json={"auto_write": ["*"]}).raise_for_status()
    lines = (
        {name: turn[name] for name in ("content", "source_id", "valid_at")}
        | {"metadata": {"turn": turn["id"]}}
        for turn in chat["turns"]
    )
    client.post(f"/v1/groups/{group}/import", content="\n".join(map(json.dumps, lines))).raise_for_status()
    return group


def recall(client: httpx.Client, group: str, question: dict[str, Any]) -> float:
    reply = client.post("/v1/search", json={"query": question["query"], "groups": [group], "limit": 10})
    found = {episode["metadata"]["turn"] for episode in reply.raise_for_status().json()["episodes"]}
    evidence = set(question["evidence"])
    return len(found & evidence) / len(evidence)


def measure(data_folder: Path | str, **settings: str) -> dict[str, Any]:
    lines = (Path(data_folder) / "conversations.jsonl").read_text(encoding="utf-8-sig").split("\n")
    chats = [json.loads(line) for line in lines if line.strip()]
    with running_service(**settings) as client:
        groups = [load(client, chat) for chat in chats]
        shares = [
            [recall(client, group, question) for question in chat["questions"]]
            for group, chat in zip(groups, chats, strict=True)
        ]
    return {
        "recall_at_10": _mean(shares),
        "questions": sum(map(len, shares)),
        "tuning_chats": _mean(shares[:_TUNED_ON]),
        "held_out_chats": _mean(shares[_TUNED_ON:]),
        "by_chat": {chat["id"]: _mean([own]) for chat, own in zip(chats, shares, strict=True)},
    }


def _mean(chats: list[list[float]]) -> float | None:
    return round(fmean(share for chat in chats for share in chat), 3) if chats else None


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds conversations.jsonl")
    folder = arguments.parse_args().data
    if not (folder / "conversations.jsonl").is_file():
        arguments.error(f"{folder} has no conversations.jsonl")
    print(json.dumps(measure(folder), indent=2))


if __name__ == "__main__":
    main()
