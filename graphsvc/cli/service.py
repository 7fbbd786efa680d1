from graphsvc.cli.terminal import tell
from graphsvc.client.client import Client


def connect() -> Client:
    """The client that every command uses."""
    return Client(on_warning=lambda warning: tell(f"Warning: {warning}"))
