import json
from pathlib import Path
from typing import Annotated

import typer

from graphsvc.agents.hook import Hook
from graphsvc.cli import options
from graphsvc.cli.terminal import tell

app = typer.Typer()

_SECONDS = 3


@app.command()
def hook(
    group: options.Group = "personal",
    recall: Annotated[bool, typer.Option(help="Whether to return relevant memories as context.")] = True,
    connection: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="The address and key that `graphsvc setup` kept."),
    ] = None,
) -> None:
    """Capture the prompt in an agent's hook event, read from standard input. Always exits 0."""
    running = Hook(group, recall, _SECONDS, connection)
    if reply := running.run():
        print(json.dumps(reply))
    for problem in dict.fromkeys(running.problems):
        tell(f"graphsvc: {problem}")
