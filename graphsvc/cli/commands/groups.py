import json
from typing import Annotated, Any

import typer

from graphsvc.cli import options
from graphsvc.cli.failures import Exit, confirm, fail
from graphsvc.cli.service import connect
from graphsvc.cli.terminal import cell, excerpt, say, show_json, show_table
from graphsvc.client.errors import NotFoundError
from graphsvc.client.groups import Group
from graphsvc.client.transport import given

app = typer.Typer()

GroupId = Annotated[str, typer.Argument(metavar="GROUP", help="A group's id. Scratch groups start scratch-.")]


def _rule(who: str) -> Any:
    return typer.Option(
        metavar="RULE", rich_help_panel="Access, as Cedar expressions", help=f"Who may {who}."
    )


def _names(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"{meaning}. Repeat it to give the whole list.")


@app.callback(invoke_without_command=True)
def groups(context: typer.Context, as_json: options.Json = False) -> None:
    """List, create, change and delete groups."""
    if context.invoked_subcommand is None:
        list_groups(as_json)


@app.command("list")
def list_groups(as_json: options.Json = False) -> None:
    """List the groups that you may touch."""
    found = connect().groups()
    if as_json:
        show_json({"groups": found})
    else:
        rows = [[g.group_id, g.alias, g.kind, g.actions, excerpt(g.instructions or "", 80)] for g in found]
        show_table(["group", "alias", "kind", "you may", "instructions"], rows)


@app.command()
def show(group: GroupId, as_json: options.Json = False) -> None:
    """Show a group's instructions and rules."""
    _show(connect().instructions(group), as_json)


@app.command("create", help="Create a group.")
@app.command("update", help="Change the settings given, and keep the others.")
def save(
    context: typer.Context,
    group: GroupId,
    instructions: Annotated[str | None, typer.Option(help="What belongs in it, for agents to read.")] = None,
    display_name: Annotated[str | None, typer.Option(help="Its name for people.")] = None,
    alias: Annotated[str | None, typer.Option(help="A short name, which its MCP tool takes.")] = None,
    auto_write: Annotated[list[str] | None, _names("--auto-write", "A type stored without review")] = None,
    single_valued: Annotated[
        list[str] | None, _names("--single-valued", "A predicate whose new object ends the old")
    ] = None,
    predicates: Annotated[list[str] | None, _names("--predicate", "A predicate of its schema")] = None,
    file: Annotated[
        typer.FileBinaryRead | None, typer.Option(help="Any settings as JSON; flags take precedence.")
    ] = None,
    read: Annotated[str | None, _rule("read")] = None,
    write: Annotated[str | None, _rule("write")] = None,
    attest: Annotated[str | None, _rule("say that a person confirmed a write")] = None,
    review: Annotated[str | None, _rule("settle reviews")] = None,
    admin: Annotated[str | None, _rule("change the group")] = None,
    as_json: options.Json = False,
) -> None:
    resource = _settings_in(file) if file else {}
    resource |= given(instructions=instructions, display_name=display_name, alias=alias)
    resource |= given(auto_write=auto_write, single_valued=single_valued, predicates=predicates)
    if rules := given(read=read, write=write, attest=attest, review=review, admin=admin):
        resource["access"] = {**(resource.get("access") or {}), **rules}
    client = connect()
    if context.info_name == "update":
        _show(client.update_group(group, **resource), as_json)
        return
    try:
        client.instructions(group)
    except NotFoundError:
        _show(client.put_group(group, **resource), as_json)
    else:
        fail(f"{group} exists already; change it with `graphsvc groups update`.", Exit.CONFLICT)


@app.command()
def delete(group: GroupId, yes: options.Yes = False) -> None:
    """Delete a scratch group with all its history. What was promoted from it stays."""
    client = connect()
    # Only what can be deleted is worth a question; the service says why the rest cannot.
    if client.instructions(group).kind == "scratch":
        confirm(f"Delete {group} with all its history?", yes=yes)
    client.delete_group(group)
    say(f"Deleted {group}.")


@app.command()
def aliases(
    group: GroupId,
    add: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="NAME ALIAS", help="Declare another spelling of an entity."),
    ] = None,
    remove: Annotated[str | None, typer.Option(metavar="ALIAS", help="Withdraw a spelling.")] = None,
    human_signal: options.HumanSignal = None,
    as_json: options.Json = False,
) -> None:
    """List, add and remove the second spellings of a group's entities."""
    client = connect()
    if remove:
        client.remove_alias(remove, group=group, human_signal=human_signal)
    if add:
        client.add_alias(*add, group=group, human_signal=human_signal)
    found = client.aliases(group=group)
    if as_json:
        show_json({"aliases": found})
    else:
        show_table(["name", "alias"], [[each.name, each.alias] for each in found], empty="No aliases.")


def _settings_in(file: typer.FileBinaryRead) -> dict[str, Any]:
    try:
        settings = json.load(file)
    except ValueError as error:
        fail(f"--file is not valid JSON: {error}.")
    if not isinstance(settings, dict):
        fail("--file must hold a JSON object, as `graphsvc groups show --json` prints.")
    return settings


def _show(group: Group, as_json: bool) -> None:
    if as_json:
        show_json(group)
        return
    say(f"{group.group_id} ({group.kind})")
    shown = ("alias", "display_name", "instructions", "auto_write", "single_valued", "predicates")
    rules = {f"may {action}": rule for action, rule in (group.access or {}).items()}
    for name, value in {**{name: group.json.get(name) for name in shown}, **rules}.items():
        if value:
            say(f"  {name.replace('_', ' '):<14} {cell(value)}")
