from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import check

router = APIRouter(prefix="/v1", tags=["Service"])


@router.get("/check", openapi_extra=example(group="demo"))
def check_store(caller: SignedIn, query: Annotated[check.CheckQuery, Query()]) -> check.Checked:
    """Verify the store's invariants, changing nothing. Follow `next_cursor`. For service admins."""
    return check.check_store(caller, query)
