from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import counted, say, show_json, show_table, tell

app = typer.Typer()


@app.command()
def check(
    groups: options.Groups = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="Show at most this many.")] = 100,
    as_json: options.Json = False,
) -> None:
    """Verify the store's invariants while it runs, and exit with 1 if any is broken. For service admins."""
    report = connect().check(groups, limit=limit)
    if as_json:
        show_json(report)
    else:
        rows = [[v.group_id, v.record, v.id, v.invariant, v.detail] for v in report.violations]
        show_table(["group", "record", "id", "invariant", "detail"], rows)
        for group_id in report.skipped:
            tell(f"Skipped {group_id}, which is being deleted or restored.")
        covered = f"{counted(report.episodes, 'episode')} and {counted(report.facts, 'fact')}"
        found = counted(report.total_violations, "violation") if report.total_violations else "no violations"
        say(f"Checked {covered} in {counted(report.groups, 'group')}: {found}.")
    if report.total_violations:
        raise typer.Exit(Exit.FAILED)
