import typer

from graphsvc.cli import options
from graphsvc.cli.listings import fact_in_brief, note_cut
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import excerpt, show_json, show_table
from graphsvc.client.reading import Change

app = typer.Typer()


@app.command()
def changes(
    since: options.Since = None,
    until: options.Until = None,
    groups: options.Groups = None,
    known_at: options.KnownAt = None,
    limit: options.Limit = 100,
    as_json: options.Json = False,
) -> None:
    """Show what began and what ended in a period, and why."""
    found = connect().changes(since, until, limit=limit and limit + 1, group=groups, known_at=known_at)
    if as_json:
        show_json({"changes": found[:limit]})
    else:
        rows = [[each.at, each.change, _what(each), excerpt(each.reason or each.why or "")] for each in found]
        show_table(["when", "change", "what", "why"], rows[:limit], empty="Nothing changed.")
    note_cut(len(found), limit)


def _what(change: Change) -> str:
    if change.episode:
        return f'"{excerpt(change.episode.content, 60)}"'
    return fact_in_brief(change.fact) if change.fact else ""
