"""Copying one group. It lands whole or not at all, and only in a group that has no history."""

import re
from contextlib import closing
from datetime import UTC, datetime
from tempfile import TemporaryFile

from graphsvc.cli.from_graphiti.conversion import SOURCE_PREFIX, Conversion
from graphsvc.cli.from_graphiti.group_lines import GroupLines
from graphsvc.cli.from_graphiti.report import GroupReport
from graphsvc.client.client import Client
from graphsvc.client.errors import ConflictError, NotFoundError
from graphsvc.contract.groups import Resource
from graphsvc.model import limits
from graphsvc.model.groups import kind_of
from graphsvc.store.whole_groups.graphiti_source import GraphitiSource

_IN_USE = "It has a history of its own. Name another group with --group SOURCE=TARGET."


def default_target(source_group: str) -> str:
    """The same id, unless it is empty, is no id here, or would name a personal group."""
    usable = re.sub(r"[^a-zA-Z0-9_-]", "-", source_group)
    if not usable or kind_of(usable) == "personal":
        usable = f"graphiti-{usable}".rstrip("-")
    return usable[: limits.GROUP_ID_CHARACTERS]


def copy_group(
    source: GraphitiSource, client: Client, source_group: str, target: str, *, author: str, dry_run: bool
) -> GroupReport:
    report = GroupReport(source_group=source_group, group_id=target)
    resource = _resource_of(client, target)
    with closing(GroupLines()) as spool, TemporaryFile() as file:
        conversion = Conversion(spool, report, resource or Resource(), author, datetime.now(UTC))
        conversion.read(source)
        conversion.write(file)
        if resource is not None and _has_history(client, target):
            _compare(client, spool, conversion.last_record, report)
        elif not dry_run:
            file.seek(0)
            try:
                restored = client.restore(file, group=target)
            except ConflictError as refusal:
                report.status = "refused"
                report.detail = _IN_USE if refusal.code == "not_empty" else str(refusal)
            else:
                report.status, report.detail = "imported", " ".join(restored.warnings) or None
    return report


def _resource_of(client: Client, group: str) -> Resource | None:
    """A group that was set up beforehand keeps its resource, whose `single_valued` list shapes the ends."""
    try:
        found = client.instructions(group).json
    except NotFoundError:
        return None
    return Resource.model_validate({name: found[name] for name in Resource.model_fields if name in found})


def _has_history(client: Client, group: str) -> bool:
    return bool(client.sources(group, limit=1) or client.episodes(group=group, since="0001", limit=1))


def _compare(client: Client, spool: GroupLines, last_record: datetime | None, report: GroupReport) -> None:
    """What was retracted since the copy still counts, so the group is read as it stood at that time."""
    sources = client.sources(report.group_id, prefix=SOURCE_PREFIX, known_at=last_record)
    missing = spool.count_sources() - sum(spool.has_source(source.source_id) for source in sources)
    if not sources:
        report.status, report.detail = "refused", _IN_USE
    elif missing:
        report.status = "refused"
        report.detail = (
            f"It holds an earlier copy, which lacks {missing:,} of the episodes that Graphiti has now. "
            "Copy again into another group, with --group SOURCE=TARGET."
        )
    else:
        report.status = "already_imported"
