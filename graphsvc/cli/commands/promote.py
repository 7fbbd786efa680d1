from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, fail
from graphsvc.cli.findings import show_audit
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import say, show_json, show_table, tell
from graphsvc.client.promotion import Promoted

app = typer.Typer()


@app.command()
def promote(
    origin: Annotated[
        str, typer.Option("--from", "--group", "-g", metavar="GROUP", help="The group to copy from.")
    ],
    into: Annotated[str, typer.Option(metavar="GROUP", help="The group to copy into.")],
    source_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="Ids from `graphsvc sources`.")
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", help="Also the sources with this tag. Repeatable.")
    ] = None,
    audit: Annotated[bool, typer.Option(help="Audit the destination afterwards.")] = True,
    human_signal: options.HumanSignal = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Copy whole sources into another group. Run it again after they change."""
    if not source_ids and not tags:
        fail("Name the sources to promote, or pick them with --tag.")
    client = connect()
    tagged = [source.source_id for source in client.sources(origin, tags=tags)] if tags else []
    if tags and not tagged:
        fail(f"No source in {origin} has an episode tagged {' and '.join(tags)}.", Exit.NOT_FOUND)
    report = client.promote(
        dict.fromkeys([*(source_ids or []), *tagged]),
        group=origin,
        into=into,
        audit=audit,
        human_signal=human_signal,
        dry_run=dry_run,
    )
    if as_json:
        show_json(report)
    else:
        _show(report)


def _show(report: Promoted) -> None:
    say(f"Dry run, nothing written. Into {report.into}:" if report.dry_run else f"Into {report.into}:")
    rows = [[s.source_id, s.status, s.stored, s.unchanged, s.retracted] for s in report.sources]
    show_table(["source", "status", "new", "unchanged", "retracted"], rows)
    for source in report.sources:
        if source.reason:
            settle = f" Settle it with `graphsvc review approve|reject {source.review_id}`."
            tell(f"{source.source_id} waits whole. {source.reason}{settle if source.review_id else ''}")
    if report.audit:
        say("")
        show_audit(report.audit)
