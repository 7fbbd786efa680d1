"""A themed overview of groups, and storing it as episodes of another."""

from dataclasses import replace
from io import BytesIO
from itertools import chain

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.communities import Communities, Community, CommunityQuery, Overview, OverviewRequest
from graphsvc.contract.errors import Invalid
from graphsvc.contract.imports import ImportOptions
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import at_one_record_time
from graphsvc.features.audit.passes import passing_over
from graphsvc.features.audit.themes import MOST_LINKS, find_themes
from graphsvc.features.imports import import_lines
from graphsvc.model import limits
from graphsvc.store.reading.edges import visible_facts

_TITLE_ENTITIES = 3


@at_one_record_time
def find_communities(caller: Caller, query: CommunityQuery) -> Communities:
    view = caller.view(query)
    return _together(view, [_of_group(caller, view, group, query) for group in view.groups])


def store_overview(caller: Caller, request: OverviewRequest) -> Overview:
    """Each group's overview is one source of the destination, so the next one replaces it."""
    destination = caller.group(request.into, "write")
    if not request.named_groups():
        raise Invalid(f"Name the groups to describe: all who read {request.into} will see their main facts.")
    view = caller.view(request)
    if destination.id in {group.id for group in view.groups}:
        raise Invalid(f"{request.into} cannot hold its own overview. Store it in another group.")
    parts = [_of_group(caller, view, group, request) for group in view.groups]
    lines = [
        write.model_dump_json(exclude_defaults=True)
        for group, part in zip(view.groups, parts, strict=True)
        for write in _episodes(group, part, request)
    ]
    options = ImportOptions(human_signal=request.human_signal, dry_run=request.dry_run)
    written = import_lines(caller, request.into, BytesIO("\n".join(lines).encode()), options)
    return Overview(**dict(_together(view, parts)), written=written)


def _of_group(caller: Caller, view: View, group: Group, query: CommunityQuery) -> Communities:
    view = replace(view, groups=(group,))
    with passing_over(caller, view) as (file, _):
        themes = find_themes(file, seed=query.seed, resolution=query.resolution, limit=query.limit)
    facts = visible_facts(caller.database, view, (id for theme in themes.largest for id in theme.fact_ids))
    communities = [
        Community(
            group_id=group.public_id,
            title=", ".join(theme.entities[:_TITLE_ENTITIES]),
            size=theme.size,
            fact_count=theme.fact_count,
            entities=theme.entities,
            facts=[facts[id] for id in theme.fact_ids if id in facts],
        )
        for theme in themes.largest
    ]
    answered = echo(view)
    if themes.is_approximate:
        answered["warnings"].append(
            f"{group.public_id} has over {MOST_LINKS:,} pairs of related entities, so its communities were "
            f"found among the best connected, and the others joined the nearest. Entities that are in "
            f"none: {themes.left_out:,}."
        )
    return Communities(**answered, total=themes.total, communities=communities)


def _together(view: View, parts: list[Communities]) -> Communities:
    communities = [community for part in parts for community in part.communities]
    answered = echo(view)
    answered["warnings"] = list(
        dict.fromkeys(chain(answered["warnings"], *(part.warnings for part in parts)))
    )
    return Communities(**answered, total=sum(part.total for part in parts), communities=communities)


def _episodes(group: Group, found: Communities, request: OverviewRequest) -> list[Write]:
    """The first is a table of contents, so that even an emptied group replaces its earlier overview."""
    origin = f"personal:{group.owner}" if group.kind == "personal" else group.id
    titles = "".join(f"\n- {community.title}" for community in found.communities)
    texts = [
        (f"Overview of {origin}", f"Communities in {origin}: {found.total:,}.{titles}"),
        *((community.title, _in_words(origin, community)) for community in found.communities),
    ]
    return [
        Write(
            name=name[: limits.NAME_CHARACTERS],
            content=text[: limits.CONTENT_CHARACTERS],
            type="overview",
            source_id=f"communities:{origin}"[: limits.NAME_CHARACTERS],
            valid_at=request.as_of or request.known_at,
            # The facts stay in their own group, where they can end.
            facts=[],
        )
        for name, text in texts
    ]


def _in_words(origin: str, community: Community) -> str:
    facts = "".join(
        f"\n- {fact.subject} {fact.predicate.replace('_', ' ')} {fact.object} (since {fact.valid_at.date()})"
        for fact in community.facts
    )
    return (
        f"A community in {origin} (entities: {community.size:,}, facts: {community.fact_count:,}), "
        f"around {', '.join(community.entities)}.{facts}"
    )
