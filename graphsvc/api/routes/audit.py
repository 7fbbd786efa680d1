from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import GroupName, example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import communities
from graphsvc.memory.audit import run_audit
from graphsvc.model.communities import Communities, CommunityQuery, OverviewRequest
from graphsvc.model.findings import Audit, AuditRequest

router = APIRouter(prefix="/v1", tags=["Consolidating"])


@router.post("/groups/{group}/audit", openapi_extra=example({"checks": ["merge", "contradiction"]}))
def audit_group(caller: SignedIn, group: GroupName, body: AuditRequest | None = None) -> Audit:
    """Twin names, contradictions and stale facts. If you may write or review, each becomes a review."""
    return run_audit(caller, group, body or AuditRequest())


@router.get("/communities", openapi_extra=example(group="demo"))
def find_communities(caller: SignedIn, query: Annotated[CommunityQuery, Query()]) -> Communities:
    """Each group's themes, with their main entities and facts."""
    return communities.find_communities(caller, query)


@router.post("/communities", openapi_extra=example({"group": "demo", "into": "personal"}))
def store_overview(caller: SignedIn, body: OverviewRequest) -> communities.Overview:
    """Store the communities as episodes of another group, in place of the last overview stored there."""
    return communities.store_overview(caller, body)
