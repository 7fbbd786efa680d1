from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query

from graphsvc.api.examples import GroupName, example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import jobs
from graphsvc.memory.workers import taking_jobs


@asynccontextmanager
async def _workers(app: FastAPI) -> AsyncIterator[None]:
    with taking_jobs(app.state.memory):
        yield


router = APIRouter(prefix="/v1", tags=["Extraction"], lifespan=_workers)


@router.get("/jobs", openapi_extra=example(status="failed"))
def list_jobs(caller: SignedIn, query: Annotated[jobs.JobQuery, Query()]) -> jobs.Jobs:
    """The episodes whose facts a model has yet to give, oldest first. A job that is done is gone."""
    return jobs.list_jobs(caller, query)


@router.post("/groups/{group}/jobs/retry", openapi_extra=example({}))
def retry_jobs(caller: SignedIn, group: GroupName, body: jobs.Retry | None = None) -> jobs.Retried:
    """Queue failed jobs again, with a fresh set of attempts."""
    return jobs.retry_jobs(caller, group, body or jobs.Retry())
