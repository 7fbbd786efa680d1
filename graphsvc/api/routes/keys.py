from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import keys
from graphsvc.model.episodes import Recorded
from graphsvc.model.queries import OptionalPaging

router = APIRouter(prefix="/v1/keys", tags=["Keys"])
_KEY = {"principal": "scout", "attributes": {"department": "eng", "teams": ["platform"]}}


@router.post("", status_code=201, openapi_extra=example(_KEY))
def issue_key(caller: SignedIn, key: keys.NewKey) -> keys.IssuedKey:
    """For service admins. Whoever issues a key can act as its principal."""
    return keys.issue_key(caller, key)


@router.get("", openapi_extra=example())
def list_keys(caller: SignedIn, query: Annotated[OptionalPaging, Query()]) -> keys.KeyList:
    return keys.list_keys(caller, query)


@router.delete("/{id}")
def revoke_key(caller: SignedIn, id: str) -> Recorded:
    """Takes an `id` from `GET /v1/keys`. The key stops working at once."""
    return keys.revoke_key(caller, id)
