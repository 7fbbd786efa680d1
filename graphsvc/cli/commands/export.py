import sys
from pathlib import Path
from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, fail
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import counted, say, show_json

app = typer.Typer()


@app.command()
def export(
    group: Annotated[str, typer.Option("--group", "-g", metavar="GROUP", help="The group.")] = "personal",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="The file. Default: standard output."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a group and all its history as JSON Lines, for `graphsvc restore`."""
    if output is None or str(output) == "-":
        if sys.stdout.isatty():
            fail("An export is for a file or a pipe; name a file with --output.")
        connect().export(sys.stdout.buffer, group=group)
        return
    try:
        counts = connect().export(output, group=group)
    except OSError as error:
        fail(f"Cannot write {output}: {error.strerror}.", Exit.FAILED)
    if as_json:
        show_json({"counts": counts})
    else:
        held = ", ".join(counted(counts.get(record, 0), record) for record in ("episode", "fact", "review"))
        say(f"Exported {group} to {output}: {held}.")
