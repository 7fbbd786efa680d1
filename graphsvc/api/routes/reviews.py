from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import reviews
from graphsvc.model.reviews import Decision, Review, ReviewQuery

router = APIRouter(prefix="/v1/reviews", tags=["Reviews"])


@router.get("", openapi_extra=example())
def list_reviews(caller: SignedIn, query: Annotated[ReviewQuery, Query()]) -> reviews.Reviews:
    """What waits for a person, oldest first: all where you hold `review`, and your own elsewhere."""
    return reviews.list_reviews(caller, query)


@router.get("/{id}")
def get_review(caller: SignedIn, id: str) -> Review:
    """Takes an `id` from `GET /v1/reviews`."""
    return reviews.get_review(caller, id)


@router.post("/{id}", openapi_extra=example({"decision": "approve"}))
def settle_review(caller: SignedIn, id: str, decision: Decision) -> reviews.Settled:
    """Takes an `id` from `GET /v1/reviews`. Each review lists its `choices`."""
    return reviews.settle_review(caller, id, decision)
