from fastapi import APIRouter

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import search
from graphsvc.model.queries import SearchQuery

router = APIRouter(prefix="/v1", tags=["Reading"])


@router.post("/search", openapi_extra=example({"query": "which port does billing use?", "as_of": "2023-06"}))
def search_memory(caller: SignedIn, query: SearchQuery) -> search.Found:
    """Episodes and facts by their words and their meaning, best first. Any text is a valid query."""
    return search.search(caller, query)
