import os
import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, fail
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import counted, say, show_json

if TYPE_CHECKING:
    from graphsvc.cli.from_graphiti.report import GroupReport

app = typer.Typer()

_PASSWORD = "GRAPHSVC_SOURCE_PASSWORD"
_OUTCOMES = {"imported": "imported", "would_import": "would import", "already_imported": "already holds"}
_GROUP_HELP = "Copy only this Graphiti group, under another id if given. Repeatable."


@app.command()
def import_graphiti(
    uri: Annotated[str, typer.Argument(help="Graphiti's Neo4j, such as bolt://localhost:7687.")],
    groups: Annotated[
        list[str] | None, typer.Option("--group", "-g", metavar="SOURCE[=TARGET]", help=_GROUP_HELP)
    ] = None,
    user: Annotated[str, typer.Option(help="The user of Graphiti's Neo4j.")] = "neo4j",
    database: Annotated[str, typer.Option(help="The database that holds Graphiti's graph.")] = "neo4j",
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Copy Graphiti's Neo4j database (not FalkorDB), only reading it. For service admins.

    Its password comes from GRAPHSVC_SOURCE_PASSWORD, or else is asked for.
    """
    # Here, so that `graphsvc --help` does not load the driver.
    from graphsvc.cli.from_graphiti.copying import copy_group
    from graphsvc.store.whole_groups.graphiti_source import GraphitiSource

    if "@" in uri:
        fail(f"Leave the user and password out of the address. Use --user and {_PASSWORD}.")
    client = connect()
    status = client.status()
    if not status.admin:
        fail("Only a service admin may import from Graphiti.", Exit.DENIED)
    reports = []
    with GraphitiSource(uri, user, _password(user), database) as source:
        if source.is_graphsvc():
            fail("That database is graphsvc's own. Move its groups with `graphsvc export` and `restore`.")
        for name, target in _targets(source.group_ids(), groups).items():
            reports.append(copy_group(source, client, name, target, author=status.principal, dry_run=dry_run))
            if not as_json:
                _show(reports[-1])
    if as_json:
        show_json({"dry_run": dry_run, "groups": [report.model_dump() for report in reports]})
    if any(report.status == "refused" for report in reports):
        raise typer.Exit(Exit.CONFLICT)


def _password(user: str) -> str:
    if _PASSWORD in os.environ:
        return os.environ[_PASSWORD]
    if not sys.stdin.isatty():
        fail(f"Set {_PASSWORD} to the password of Graphiti's Neo4j.")
    return str(typer.prompt(f"Password of {user} on Graphiti's Neo4j", hide_input=True, err=True))


def _targets(present: list[str], wanted: list[str] | None) -> dict[str, str]:
    from graphsvc.cli.from_graphiti.copying import default_target

    if not present:
        fail("That database has no episodes or entities. Check the address and --database.", Exit.NOT_FOUND)
    asked = dict(choice.partition("=")[::2] for choice in wanted) if wanted else dict.fromkeys(present, "")
    if unknown := [name for name in asked if name not in present]:
        some = ", ".join(map(repr, present[:20]))
        fail(f"Graphiti has no group {unknown[0]!r}. It has: {some}.", Exit.NOT_FOUND)
    targets = {name: target or default_target(name) for name, target in asked.items()}
    [(target, uses)] = Counter(targets.values()).most_common(1)
    if uses > 1:
        fail(f"Several groups would go into {target}. Give each its own, with --group SOURCE=TARGET.")
    return targets


def _show(report: "GroupReport") -> None:
    if report.status == "refused":
        say(f"{report.group_id}: refused. {report.detail}")
        return
    placed = f"{counted(report.placed['episodes'], 'episode')} and {counted(report.placed['facts'], 'fact')}"
    origin = f"{counted(report.read['edges'], 'edge')} of Graphiti's group {report.source_group!r}"
    say(f"{report.group_id}: {_OUTCOMES[report.status]} {placed}, from {origin}.")
    for note in sorted(report.notes.values(), key=lambda note: note.detail, reverse=True):
        say(f"{note.count:>9,}  {note.detail}")
