import time
from typing import Annotated

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, fail
from graphsvc.cli.listings import note_cut
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import counted, say, show_json, show_table, tell
from graphsvc.client.extraction import JobStatus

app = typer.Typer()


@app.callback(invoke_without_command=True)
def jobs(
    context: typer.Context,
    groups: options.Groups = None,
    status: Annotated[JobStatus | None, typer.Option(help="Only jobs in this state.")] = None,
    limit: options.Limit = 50,
    as_json: options.Json = False,
) -> None:
    """List the episodes whose facts a language model has yet to give, and retry those that failed."""
    if context.invoked_subcommand:
        if groups or status or as_json:
            fail(f"Put the options after `{context.invoked_subcommand}`.")
        return
    found = connect().jobs(group=groups, status=status, limit=limit and limit + 1)
    if as_json:
        show_json({"jobs": found[:limit]})
    else:
        rows = [
            (j.episode_id, j.group_id, j.status, j.attempts, j.created_at, j.cause) for j in found[:limit]
        ]
        headers = ("id", "group", "status", "attempts", "queued", "cause")
        show_table(headers, rows, empty=f"No job is {status or 'pending or failed'}.")
        if any(job.status == "failed" for job in found):
            tell("Once the cause is fixed, `graphsvc jobs retry` queues the failed ones again.")
    note_cut(len(found), limit)


@app.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: all.")] = None,
    groups: options.Groups = None,
    as_json: options.Json = False,
) -> None:
    """Queue failed jobs again."""
    client = connect()
    failed = [job for job in client.jobs(group=groups, status="failed") if not ids or job.episode_id in ids]
    if unknown := set(ids or []).difference(job.episode_id for job in failed):
        fail(f"Episode {min(unknown)} has no failed job. `graphsvc jobs` lists them.", Exit.NOT_FOUND)
    retried = sum(
        client.retry_jobs(ids and [job.episode_id for job in failed if job.group_id == group], group=group)
        for group in dict.fromkeys(job.group_id for job in failed)
    )
    if as_json:
        show_json({"retried": retried})
    else:
        say(f"{counted(retried, 'job')} queued again.")


@app.command()
def wait(groups: options.Groups = None) -> None:
    """Return once no job is pending. Exits with 1 if any has failed."""
    client = connect()
    while client.jobs(group=groups, status="pending", limit=1):
        time.sleep(0.5)
    if failed := client.jobs(group=groups, status="failed"):
        fail(f"{counted(len(failed), 'job')} failed. `graphsvc jobs` says why.", Exit.FAILED)
