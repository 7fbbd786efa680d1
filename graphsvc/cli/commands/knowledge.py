from enum import StrEnum
from typing import Annotated
from uuid import UUID

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, confirm, fail
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import excerpt, say, show_json, show_table, tell
from graphsvc.client.errors import ConflictError
from graphsvc.client.knowledge import Entry

app = typer.Typer()

_COLUMNS = ["id", "category", "key", "value", "confidence"]


class Decision(StrEnum):
    KEEP = "keep"
    REPLACE = "replace"
    BOTH = "both"


@app.callback(invoke_without_command=True)
def knowledge(context: typer.Context, as_json: options.Json = False) -> None:
    """What graphsvc knows about you: preferences, skills, goals and habits."""
    if context.invoked_subcommand is None:
        list_entries(as_json=as_json)


@app.command("list")
def list_entries(
    search: Annotated[str | None, typer.Argument(help="Words that the key or value must hold.")] = None,
    category: Annotated[str | None, typer.Option(help="Only this category.")] = None,
    observed: Annotated[bool, typer.Option("--observed", help="Also what was seen only once.")] = False,
    as_of: options.AsOf = None,
    known_at: options.KnownAt = None,
    limit: options.Limit = None,
    as_json: options.Json = False,
) -> None:
    """List the entries, the latest first."""
    entries = connect().knowledge(
        search=search, category=category, observed=observed, as_of=as_of, known_at=known_at, limit=limit
    )
    _show(entries, as_json)


@app.command()
def learn(
    category: Annotated[str, typer.Argument(help="Such as preference, skill, goal or habit.")],
    key: str,
    value: str,
    confidence: Annotated[float | None, typer.Option(min=0, max=1, help="From 0 to 1.")] = None,
    source: Annotated[str | None, typer.Option(help="explicit, observed or inferred.")] = None,
    context: Annotated[str | None, typer.Option(help="Where this value applies.")] = None,
    date: Annotated[
        str | None, typer.Option(metavar="TIME", help="When it was said; now by default.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Learn an entry, or reinforce it."""
    try:
        learned = connect().learn(
            category, key, value, confidence=confidence, source=source, context=context, valid_at=date
        )
    except ConflictError as conflict:
        if conflict.code != "knowledge_conflict":
            raise
        if as_json:
            show_json(conflict.problem)
        tell(f"{conflict.problem['message']}\nTo settle it:")
        tell(f"  graphsvc knowledge settle {conflict.problem['review']['id']} keep|replace|both")
        raise typer.Exit(Exit.CONFLICT) from None
    if as_json:
        show_json(learned)
    else:
        say(learned.message)


@app.command()
def settle(
    review_id: str,
    decision: Decision,
    old_context: Annotated[str | None, typer.Option(help="With both: where the old value applies.")] = None,
    new_context: Annotated[str | None, typer.Option(help="With both: where the new value applies.")] = None,
    as_json: options.Json = False,
) -> None:
    """Settle a conflict: keep the old value, replace it, or hold both."""
    entries = connect().settle_knowledge(
        review_id, decision.value, old_context=old_context, new_context=new_context
    )
    _show(entries, as_json)


@app.command()
def review(as_of: options.AsOf = None, as_json: options.Json = False) -> None:
    """List the entries that are weak or stale."""
    entries = connect().knowledge_to_review(as_of=as_of)
    if as_json:
        show_json({"entries": entries})
    else:
        rows = [[*_cells(entry), entry.action] for entry in entries]
        show_table([*_COLUMNS, "action"], rows, empty="No entry is weak or stale.")


@app.command()
def export() -> None:
    """Print every entry as JSON, with replaced values and the dates when each was seen."""
    show_json(connect().export_knowledge())


@app.command()
def forget(
    id: Annotated[UUID | None, typer.Argument(metavar="[ID]")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every entry.")] = False,
    yes: options.Yes = False,
) -> None:
    """Erase an entry, with its history and the messages that it was captured from."""
    if bool(id) == every:
        fail("Name an entry by ID, or pass --all.")
    confirm(f"Erase {'every entry' if every else 'this entry'} for good?", yes=yes)
    if every:
        say(f"Entries erased: {connect().forget_all()}.")
    else:
        connect().forget(str(id))
        say(f"Erased {id}.")


def _show(entries: list[Entry], as_json: bool) -> None:
    if as_json:
        show_json({"entries": entries})
    else:
        rows = [[*_cells(entry), entry.reinforcement_count, entry.updated_at] for entry in entries]
        show_table([*_COLUMNS, "seen", "updated"], rows, empty="No entries.")


def _cells(entry: Entry) -> list[object]:
    value = excerpt(str(entry.value)) + (f" ({entry.context})" if entry.context else "")
    return [entry.id, entry.category, entry.key, value, f"{entry.confidence:.0%}"]
