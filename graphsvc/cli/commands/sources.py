from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.listings import note_cut
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import show_json, show_table

app = typer.Typer()


@app.command()
def sources(
    group: Annotated[str, typer.Option("--group", "-g", metavar="GROUP", help="The group.")] = "personal",
    tags: options.Tags = None,
    prefix: Annotated[str | None, typer.Option(help="Only ids that start with this.")] = None,
    as_of: options.AsOf = None,
    known_at: options.KnownAt = None,
    limit: options.Limit = None,
    as_json: options.Json = False,
) -> None:
    """List a group's sources, with their dates, tags and counts."""
    found = connect().sources(
        group, tags=tags, prefix=prefix, as_of=as_of, known_at=known_at, limit=limit and limit + 1
    )
    if as_json:
        show_json({"sources": found[:limit]})
    else:
        headers = ["source", "episodes", "facts", "first", "last", "tags", "authors"]
        rows = [
            [s.source_id, s.episodes, s.facts, s.first_valid_at, s.last_valid_at, s.tags, s.authors]
            for s in found[:limit]
        ]
        show_table(headers, rows, empty="No sources.")
    note_cut(len(found), limit)
