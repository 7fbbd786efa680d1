"""Who stated each fact."""

from collections.abc import Sequence

from graphsvc.contract.episodes import Fact
from graphsvc.core.caller import Caller
from graphsvc.store.writing.versions import versions_by_id


def authors_of(caller: Caller, facts: Sequence[Fact]) -> dict[str, str]:
    """By episode id."""
    if not facts:
        return {}
    view = caller.view_of([caller.group(name) for name in {fact.group_id for fact in facts}])
    versions = versions_by_id(caller.database, view, {fact.episode_id for fact in facts})
    return {version.id: version.author for version in versions.values()}
