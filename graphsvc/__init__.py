"""Shared long-term memory for AI agents, as a bitemporal knowledge graph on Neo4j."""


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("graphsvc")
    raise AttributeError(name)
