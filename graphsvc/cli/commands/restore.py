from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import counted, say, show_json

app = typer.Typer()


@app.command()
def restore(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="An export, or - for standard input.")],
    group: Annotated[str, typer.Option("--group", "-g", metavar="GROUP", help="A new or empty group.")],
    as_json: options.Json = False,
) -> None:
    """Load an export with all its history. For service admins."""
    report = connect().restore(file, group=group)
    if as_json:
        show_json(report)
    else:
        held = ", ".join(counted(report.counts.get(name, 0), name) for name in ("episode", "fact", "review"))
        say(f"Restored {report.group_id}: {held}.")
