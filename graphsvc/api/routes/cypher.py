from fastapi import APIRouter

from graphsvc.api.examples import example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import cypher

router = APIRouter(prefix="/v1/cypher", tags=["Reading"])

_EXAMPLE = {"query": "MATCH (a:Entity)-[f:RELATES_TO]->(b) RETURN a.name, f.name, b.name", "as_of": "2023-06"}


@router.post("", openapi_extra=example(_EXAMPLE))
def run_cypher(caller: SignedIn, query: cypher.CypherQuery) -> cypher.CypherResult:
    """Read-only Cypher, as if the database held only your groups and what was visible at the given times."""
    return cypher.run_cypher(caller, query)


@router.get("/queries", openapi_extra=example())
def list_library(caller: SignedIn) -> cypher.Library:
    """The library: ready-made queries to run by `name`, or to paste into any Neo4j tool."""
    return cypher.library()
