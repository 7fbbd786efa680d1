from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import fail
from graphsvc.cli.listings import fact_in_brief
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import cell, counted, excerpt, say, show_json, tell
from graphsvc.client.audit import Communities

app = typer.Typer()


@app.command()
def communities(
    names: Annotated[list[str] | None, typer.Argument(metavar="[GROUP]...", help="Default: all.")] = None,
    groups: options.Groups = None,
    as_of: options.AsOf = None,
    known_at: options.KnownAt = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="The most for each group.")] = 20,
    seed: Annotated[int, typer.Option(help="One graph and one seed always give one answer.")] = 0,
    resolution: Annotated[float, typer.Option(help="A higher value gives smaller communities.")] = 1,
    into: Annotated[
        str | None, typer.Option(metavar="GROUP", help="Store the overview there, in place of the last one.")
    ] = None,
    human_signal: options.HumanSignal = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Show the themes of groups, each with its main entities and facts."""
    if human_signal and not into:
        fail("--human-signal needs --into.")
    found = connect().communities(
        group=[*(names or []), *(groups or [])] or None,
        as_of=as_of,
        known_at=known_at,
        limit=limit,
        seed=seed,
        resolution=resolution,
        into=into,
        human_signal=human_signal,
        dry_run=dry_run,
    )
    if as_json:
        show_json(found)
    else:
        _show(found)
        if written := found.written:
            counts = ", ".join(f"{written[name]:,} {name}" for name in ("stored", "unchanged", "retracted"))
            held = f"; {counted(written['drafts'], 'episode')} held for review" if written["drafts"] else ""
            say(f"{'Dry run for' if dry_run else 'In'} {into}: {counts}{held}.")
            for review_id in written["reviews"]:
                say(f"  graphsvc review approve|reject {review_id}")


def _show(found: Communities) -> None:
    for each in found.communities:
        say(f"{excerpt(each.title)}  ({each.group_id}; entities: {each.size:,}, facts: {each.fact_count:,})")
        say(f"  {excerpt(', '.join(each.entities), 400)}", faint=True)
        for fact in each.facts:
            say(f"  {cell(fact.valid_at)}  {excerpt(fact_in_brief(fact))}")
        say("")
    if not found.total:
        tell("No facts hold at that time, so there are no communities.")
    elif found.total > len(found.communities):
        tell(f"These are the largest {len(found.communities):,} of {found.total:,}; raise --limit for more.")
