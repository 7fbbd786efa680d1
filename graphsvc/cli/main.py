"""The `graphsvc` command, which finds its subcommands by file name."""

import importlib
import io
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from graphsvc.cli import commands
from graphsvc.cli.failures import reported


class _Commands(Mapping[str, Any]):
    """Imports a command when it is looked up, so that none pays for another's libraries."""

    def __init__(self) -> None:
        files = (os.path.splitext(file) for file in sorted(os.listdir(commands.__path__[0])))
        modules = (stem for stem, suffix in files if suffix == ".py" and stem[0].isalpha())
        self._modules = {module.rstrip("_").replace("_", "-"): module for module in modules}

    def __getitem__(self, name: str) -> Any:
        own_app = importlib.import_module(f"{commands.__name__}.{self._modules[name]}").app
        command = typer.main.get_command(own_app)
        command.name = name
        # Typer gives each app the completion flags, which belong to the root alone.
        command.params = [param for param in command.params if not str(param.name).endswith("_completion")]
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**{**settings, "commands": _Commands()})

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: Any) -> Any:
        with reported():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Root,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from graphsvc import __version__

        typer.echo(f"graphsvc {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Shared long-term memory for AI agents. Start with `graphsvc serve`."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack a character that an episode holds.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="graphsvc")
