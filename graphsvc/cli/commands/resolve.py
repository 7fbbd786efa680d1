from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import show_json, show_table

app = typer.Typer()


@app.command()
def resolve(
    cue: Annotated[str, typer.Argument(help="A name or a relation, as you would write it.")],
    groups: options.Groups = None,
    as_of: options.AsOf = None,
    known_at: options.KnownAt = None,
    limit: options.Limit = 10,
    as_json: options.Json = False,
) -> None:
    """Find how an entity or a predicate is already spelled."""
    found = connect().resolve(cue, group=groups, as_of=as_of, known_at=known_at, limit=limit)
    if as_json:
        show_json(found)
        return
    rows = [
        (kind, spelling.name, spelling.group_id, f"{spelling.similarity:.2f}", spelling.aliases)
        for kind, spellings in (("entity", found.entities), ("predicate", found.predicates))
        for spelling in spellings
    ]
    show_table(
        ("kind", "name", "group", "similarity", "aliases"), rows, empty="Nothing is spelled like that."
    )
