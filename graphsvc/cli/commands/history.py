from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.listings import show_episode
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import cell, excerpt, say, show_json

app = typer.Typer()


@app.command()
def history(
    id: Annotated[str, typer.Argument(metavar="ID", help="Any episode of the chain.")],
    known_at: options.KnownAt = None,
    full: options.Full = False,
    as_json: options.Json = False,
) -> None:
    """Show an episode's whole chain: each change and correction, and why."""
    chain = connect().history(id, known_at=known_at)
    if as_json:
        show_json(chain)
        return
    for episode in chain.episodes:
        show_episode(episode, full=full)
        say(f"  recorded {cell(episode.created_at)}", faint=True)
        for edge in chain.supersedes:
            if edge.new_id == episode.id and not (edge.expired_at and episode.state == "standing"):
                verb = {"change": "supersedes", "correction": "corrects"}.get(edge.kind, "ends a fact of")
                say(f"  {verb} {edge.old_id}" + (f": {excerpt(edge.reason)}" if edge.reason else ""))
        say("")
