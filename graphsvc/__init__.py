"""Shared long-term memory for AI agents, as a bitemporal knowledge graph on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphsvc.client.client import Client
    from graphsvc.client.errors import (
        AccessError,
        ConflictError,
        DedupError,
        GraphsvcError,
        InvalidError,
        NotFoundError,
        RefusedError,
        UnavailableError,
    )
    from graphsvc.client.records import Episode, Fact

__all__ = [
    "AccessError",
    "Client",
    "ConflictError",
    "DedupError",
    "Episode",
    "Fact",
    "GraphsvcError",
    "InvalidError",
    "NotFoundError",
    "RefusedError",
    "UnavailableError",
]


def __getattr__(name: str) -> object:
    """Load a name on first use, so that importing any one module of the package stays cheap."""
    if name == "__version__":
        return import_module("importlib.metadata").version("graphsvc")
    if name not in __all__:
        raise AttributeError(f"module 'graphsvc' has no attribute {name!r}")
    module = "client" if name == "Client" else "errors" if name.endswith("Error") else "records"
    return getattr(import_module(f"graphsvc.client.{module}"), name)


def __dir__() -> list[str]:
    return __all__
