from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import trail

router = APIRouter(tags=["Service"])


@router.get("/v1/trail", openapi_extra=example(group="demo"))
def read_trail(caller: SignedIn, query: Annotated[trail.TrailQuery, Query()]) -> trail.Trail:
    """Who changed keys, policies and reviews, and who erased, newest first. For a group's admins."""
    return trail.read_trail(caller, query)
