from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import vocabulary

router = APIRouter(prefix="/v1", tags=["Reading"])


@router.get("/resolve", openapi_extra=example(cue="postgres"))
def resolve(caller: SignedIn, query: Annotated[vocabulary.ResolveQuery, Query()]) -> vocabulary.Resolved:
    """The entity and predicate spellings nearest to a cue. Reuse one rather than add a second."""
    return vocabulary.resolve(caller, query)
