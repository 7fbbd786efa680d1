from pathlib import Path
from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import confirm, fail
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import say, show_json
from graphsvc.files.lines import SourceIds

app = typer.Typer()


@app.command()
def retract(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="The episode.")] = None,
    source_id: Annotated[str | None, typer.Option(metavar="ID", help="Retract this whole source.")] = None,
    file: Annotated[Path | None, typer.Option(help="Retract what was imported from this file.")] = None,
    group: Annotated[
        str, typer.Option("--group", "-g", help="The group of the source or file.")
    ] = "personal",
    erase: Annotated[bool, typer.Option("--erase", help="Remove the episode from history too.")] = False,
    human_signal: options.HumanSignal = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Withdraw an episode or a source. An earlier --known-at still shows it, unless it is erased."""
    if sum(target is not None for target in (id, source_id, file)) != 1:
        fail("Name one thing to retract: an episode's ID, --source-id or --file.")
    if id is not None:
        if erase:
            confirm(f"Erase {id} from every answer, past ones too?", yes=yes)
        recorded_at = connect().retract(id, erase=erase, human_signal=human_signal)
    elif erase:
        fail("--erase takes one episode's ID; `graphsvc episodes --source-id` lists a source's.")
    else:
        source_id = SourceIds().of(file) if file else source_id or ""
        recorded_at = connect().retract_source(source_id, group=group, human_signal=human_signal)
    if as_json:
        show_json({"recorded_at": recorded_at})
    else:
        say(f"{'Erased' if erase else 'Retracted'} {id or source_id}.")
