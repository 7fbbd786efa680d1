"""What a caller can see of the service: who they are, their groups, and what is wrong."""

from importlib.metadata import version
from typing import Any

from pydantic import Field

from graphsvc.memory.caller import Caller
from graphsvc.memory.groups import list_groups
from graphsvc.memory.jobs import job_problems
from graphsvc.memory.service import Memory
from graphsvc.model.episodes import Reply
from graphsvc.model.groups import Kind, Permission
from graphsvc.model.queries import OptionalPaging
from graphsvc.store.groups import group_counts
from graphsvc.store.keys import key_and_version

VERSION = version("graphsvc")


class GroupStatus(Reply):
    group_id: str
    kind: Kind
    actions: list[Permission]
    episodes: int = Field(description="Standing episodes, ended or not.")
    facts: int


class Status(Reply):
    version: str
    principal: str
    admin: bool
    attributes: dict[str, Any]
    extractor: str
    groups: list[GroupStatus]
    problems: list[str]


def check_ready(memory: Memory) -> None:
    key_and_version(memory.database, "")


def get_status(caller: Caller) -> Status:
    groups = caller.listed_groups()
    counts = group_counts(caller.database, caller.view_of(groups))
    statuses = [
        GroupStatus(**dict(resource), episodes=episodes, facts=facts)
        for group, resource in zip(groups, list_groups(caller, OptionalPaging()).groups, strict=True)
        for episodes, facts in [counts.get(group.id, (0, 0))]
    ]
    return Status(
        version=VERSION,
        principal=caller.principal.id,
        admin=caller.principal.admin,
        attributes=caller.principal.attributes,
        extractor=caller.memory.settings.extractor,
        groups=statuses,
        problems=job_problems(caller),
    )
