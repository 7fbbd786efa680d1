import typer

from graphsvc.cli import options
from graphsvc.cli.listings import note_cut
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import show_json, show_table

app = typer.Typer()


@app.command()
def trail(groups: options.Groups = None, limit: options.Limit = 50, as_json: options.Json = False) -> None:
    """Show who changed keys, policies and reviews, and who erased. For admins."""
    found = connect().trail(group=groups, limit=limit and limit + 1)
    if as_json:
        show_json({"events": found[:limit]})
    else:
        rows = [[e.recorded_at, e.actor, e.event, e.group_id, e.subject, e.details or None] for e in found]
        headers = ["when", "who", "event", "group", "subject", "details"]
        show_table(headers, rows[:limit], empty="Nothing is recorded where you hold `admin`.")
    note_cut(len(found), limit)
