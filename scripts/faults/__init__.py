"""Kills the service and its Neo4j under load, and checks that nothing is lost: `python -m scripts.faults`."""
