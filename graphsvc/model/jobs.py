"""A job: an episode whose facts a language model has yet to give."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from graphsvc.model.episodes import Reply

JobStatus = Literal["pending", "failed"]
JOB_STATUSES: tuple[JobStatus, ...] = ("pending", "failed")


class Job(Reply):
    episode_id: str
    group_id: str
    status: JobStatus
    attempts: int
    cause: str | None = Field(description="Why the last attempt failed.")
    created_at: datetime
