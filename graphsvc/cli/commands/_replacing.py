"""`supersede` and `correct`, which differ only in what they say of the old episode."""

from typing import Annotated

import typer

from graphsvc.cli import options, writes
from graphsvc.cli.service import connect
from graphsvc.client.writing import Action


def replacing_app(action: Action, help: str) -> typer.Typer:
    app = typer.Typer()

    @app.command(help=help)
    def replace(
        old_id: Annotated[str, typer.Argument(metavar="ID", help="The old episode, as `search` shows it.")],
        text: writes.Text = None,
        *,
        reason: Annotated[str, typer.Option(help="Why. It is kept in the history.")],
        date: writes.Date = None,
        type: options.Type = None,
        tags: options.Tags = None,
        facet: options.Facet = None,
        source_id: options.SourceId = None,
        facts: writes.Facts = None,
        human_signal: options.HumanSignal = None,
        group: writes.OldGroup = None,
        as_json: options.Json = False,
    ) -> None:
        written = connect().add(
            writes.content_of(text),
            action=action,
            old_id=old_id,
            reason=reason,
            group=group,
            valid_at=date,
            type=type,
            tags=tags,
            facet=facet,
            source_id=source_id,
            facts=writes.facts_of(facts),
            human_signal=human_signal,
        )
        writes.show_written(written, as_json)

    return app
