"""The options that mean the same in every command."""

from typing import Annotated

import typer

_TIME = "2024-03-01T09:30:00Z, 2024-03-01, 2024-03 or 2024"

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsOf = Annotated[str | None, typer.Option(metavar="TIME", help=f"What was true at this time: {_TIME}.")]
KnownAt = Annotated[
    str | None, typer.Option(metavar="TIME", help="What the service had been told by this time.")
]
Since = Annotated[str | None, typer.Option(metavar="TIME", help="From this time on.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Before this time.")]
Group = Annotated[str, typer.Option("--group", "-g", metavar="GROUP", help="The group to write to.")]
Groups = Annotated[
    list[str] | None,
    typer.Option("--group", "-g", metavar="GROUP", help="Read only this group. Repeatable."),
]
Limit = Annotated[int | None, typer.Option("--limit", "-n", min=1, help="Show at most this many.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and write nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before what cannot be undone.")]
Type = Annotated[str | None, typer.Option("--type", "-t", help="The episode's type, such as decision.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag. Repeatable.")]
HumanSignal = Annotated[
    str | None,
    typer.Option(
        metavar="requested|confirmed",
        autocompletion=lambda: ["requested", "confirmed"],
        help="Say that a person asked for or confirmed this, so that it needs no review.",
    ),
]
