"""For callers who expect an id to outlive a correction, and an episode's labels to outlive its text."""

from typing import Literal

from graphsvc.contract.writes import Action, Write
from graphsvc.contract.writing import Written
from graphsvc.core.caller import Caller, unknown_episode
from graphsvc.features.writing.episodes import write_episode
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.versions import versions_by_id

Revision = Literal["change", "correction"]
ACTIONS: dict[Revision, Action] = {"change": "supersede", "correction": "update"}


def newest_id(caller: Caller, group_name: str, episode_id: str) -> str:
    """The last in the line of an episode's corrections. A change is another claim, and is not followed."""
    view = caller.view_of([caller.group(group_name)])
    version = versions_by_id(caller.database, view, [episode_id]).get(episode_id)
    while version and version.corrected_by:
        version = versions_by_id(caller.database, view, [version.corrected_by]).get(version.corrected_by)
    if version is None:
        raise unknown_episode()
    return version.id


def revise(
    caller: Caller, group_name: str, episode_id: str, *, content: str, reason: str, kind: Revision
) -> Written:
    """Replace the text of an episode's newest version, keeping its name, tags, metadata and links."""
    view = caller.view_of([caller.group(group_name)])
    found = episodes_with_facts(caller.database, view, [newest_id(caller, group_name, episode_id)])
    if not found:
        raise unknown_episode()
    [(old, _)] = found.values()
    unerased = versions_by_id(caller.database, view, [link.to for link in old.links])
    write = Write(
        content=content,
        action=ACTIONS[kind],
        old_id=old.id,
        reason=reason,
        name=old.name,
        tags=old.tags,
        metadata=old.metadata,
        links=[link for link in old.links if link.to in unerased],
    )
    return write_episode(caller, group_name, write)
