import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from graphsvc.cli.terminal import say

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Load a small sample group.")] = False,
) -> None:
    """Run the service, with its own Neo4j unless GRAPHSVC_NEO4J_URI names one."""
    from graphsvc import server

    settings = server.read_settings()

    def welcome(url: str, admin_key: str) -> None:
        key_file = shlex.quote(str(settings.data_dir.resolve() / "admin.key"))
        key = "$GRAPHSVC_ADMIN_KEY" if settings.admin_key else f"$(cat {key_file})"
        say(f"graphsvc is serving at {url}\n  API pages  {url}/docs\n  Admin key  {key}")
        if demo:
            say("\nAsk what was true of billing in June 2023:")
            if not settings.admin_key:
                say(f"  {_own_command()} facts --group demo --subject billing --as-of 2023-06")
            query = "group=demo&subject=billing&as_of=2023-06"
            say(f"  curl -H \"Authorization: Bearer {key}\" '{url}/v1/facts?{query}'")
        sys.stdout.flush()

    server.serve(settings, host, port, demo=demo, on_ready=welcome)


def _own_command() -> str:
    """As it can be typed in another terminal, where the virtual environment may not be active."""
    beside_python = Path(sys.executable).with_name("graphsvc")
    return "graphsvc" if shutil.which("graphsvc") else shlex.quote(str(beside_python))
