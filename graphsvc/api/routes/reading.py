from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import changes, entities, reading
from graphsvc.model import queries

router = APIRouter(prefix="/v1", tags=["Reading"])


@router.get("/facts", openapi_extra=example(subject="billing", as_of="2023-06"))
def list_facts(caller: SignedIn, query: Annotated[queries.FactQuery, Query()]) -> reading.Facts:
    """The facts that hold at `as_of`, newest first."""
    return reading.list_facts(caller, query)


@router.get("/episodes", openapi_extra=example(facet="billing.port"))
def list_episodes(caller: SignedIn, query: Annotated[queries.EpisodeQuery, Query()]) -> reading.Episodes:
    """The episodes that are live at `as_of`, newest first."""
    return reading.list_episodes(caller, query)


@router.get("/episodes/{id}")
def get_episode(caller: SignedIn, id: str, query: Annotated[queries.Query, Query()]) -> reading.OneEpisode:
    """Takes an `id` from `GET /v1/episodes`. It answers for an ended or retracted episode too."""
    return reading.get_episode(caller, id, query)


@router.get("/episodes/{id}/history")
def get_history(
    caller: SignedIn, id: str, query: Annotated[reading.HistoryQuery, Query()]
) -> reading.History:
    """Takes an `id` from `GET /v1/episodes`. Every version in its chain, oldest first."""
    return reading.get_history(caller, id, query)


@router.get("/entities", openapi_extra=example(name="billing"))
def get_entities(caller: SignedIn, query: Annotated[queries.EntityQuery, Query()]) -> entities.Entities:
    """An entity's neighbourhood, in each group that has it."""
    return entities.get_entities(caller, query)


@router.get("/paths", openapi_extra=example(**{"from": "Bo Larsen", "to": "Postgres"}))
def get_paths(caller: SignedIn, query: Annotated[queries.PathQuery, Query()]) -> entities.Paths:
    """The shortest paths between two entities, over facts that hold at `as_of`."""
    return entities.get_paths(caller, query)


@router.get("/changes", openapi_extra=example(since="2024", until="2025"))
def list_changes(caller: SignedIn, query: Annotated[queries.Period, Query()]) -> changes.Changes:
    """What began and what ended in a period, and why, oldest first."""
    return changes.list_changes(caller, query)
