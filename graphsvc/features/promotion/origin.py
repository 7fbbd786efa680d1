"""Reading the sources that a promotion names, and telling what it would bring back to life."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.errors import NotFound, OverLimit
from graphsvc.contract.export import Belief, EpisodeLine
from graphsvc.core.caller import Caller
from graphsvc.core.snapshots import require_still_there
from graphsvc.features.promotion.copies import OriginEpisode, Shipment
from graphsvc.model import limits
from graphsvc.model.names import term_key
from graphsvc.model.times import to_microseconds
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.whole_groups.snapshots import episode_records
from graphsvc.store.writing.versions import versions_by_id, versions_in_chains, versions_in_sources


def read_origin(caller: Caller, origin: View, source_ids: list[str]) -> dict[str, list[OriginEpisode]]:
    """Each source's standing episodes, ended or not."""
    database, known = caller.database, to_microseconds(origin.known_at)
    versions = versions_in_sources(database, origin, source_ids)
    standing = [v for v in versions if v.recorded <= known and (v.withdrawn is None or v.withdrawn > known)]
    if len(standing) > limits.SOURCE_LINES:
        raise OverLimit(f"A promotion is limited to {limits.SOURCE_LINES} episodes; name fewer sources.")
    records = episode_records(database, origin, [version.id for version in standing])
    changes = [record.episode for record in records if record.episode.change_of]
    changed = versions_by_id(database, origin, {episode.change_of or "" for episode in changes})
    firsts = episodes_with_facts(database, origin, {e.original_id for e in changes if e.original_id != e.id})
    require_still_there(caller, origin)

    inside = {version.id: version.place.original_id for version in versions}
    episodes = defaultdict(list)
    for record in records:
        episode = record.episode
        update = _references(episode, inside)
        if episode.change_of in changed:
            update["change_of"] = changed[episode.change_of].place.original_id
        if episode.original_id in firsts:
            # The change's own action and reason, and not its correction's.
            update |= firsts[episode.original_id][0].model_dump(include={"action", "reason"})
        original = OriginEpisode(
            episode=episode.model_copy(update=update),
            facts=[fact for fact in record.facts if not fact.replaced_at],
        )
        episodes[episode.source_id].append(original)
    if unknown := [id for id in source_ids if id not in episodes]:
        others = f" (and {len(unknown) - 1} more)" if len(unknown) > 1 else ""
        raise NotFound(
            f"{origin.groups[0].public_id} has no source {unknown[0]}{others}, or it was retracted. "
            "Nothing was promoted.",
            sources=unknown,
        )
    return {id: episodes[id] for id in source_ids}


def _references(episode: EpisodeLine, inside: dict[str, str]) -> dict[str, object]:
    """Those that stay within the promoted sources, each to its target's first version."""
    links = (link.model_copy(update={"to": inside[link.to]}) for link in episode.links if link.to in inside)
    return {"links": list(dict.fromkeys(links))} | {
        name: list(dict.fromkeys(inside[id] for id in getattr(episode, name) if id in inside))
        for name in ("previous_episodes", "context_episodes")
    }


def revivals(caller: Caller, origin: View, into: Group, landed: Sequence[Shipment]) -> Iterator[str]:
    """A warning for each source with something that has ended in its origin, and lives on as a copy."""
    ends = {shipment.source_id: list(_caused_ends(shipment)) for shipment in landed}
    here = {original.episode.id for shipment in landed for original in shipment.episodes}
    cause_ids = {end.cause or "" for found in ends.values() for _, _, end in found}
    causes = versions_by_id(caller.database, origin, cause_ids - here)
    earlier = versions_in_chains(
        caller.database, caller.view_of([into]), {cause.place.chain for cause in causes.values()}
    )
    copied = {version.line.name for version in earlier if version.standing}
    absent = {id: cause for id, cause in causes.items() if cause.place.original_id not in copied}
    for source_id, found in ends.items():
        reasons = []
        for text, predicate, end in found:
            if cause := absent.get(end.cause or ""):
                why = f"superseded by {cause.source_id or f'episode {cause.id}'}, which is not promoted"
                reasons.append((text, why))
            elif end.rule == "single_valued" and term_key(predicate) not in into.single_valued:
                reasons.append((text, f"superseded only because {predicate} is single_valued there"))
        if reasons:
            more = f" So are {len(reasons) - 1} more of its episodes and facts." if len(reasons) > 1 else ""
            yield (
                f'{source_id}: "{reasons[0][0][:80]}" is revived in {into.public_id}. '
                f"In {origin.groups[0].public_id} it is {reasons[0][1]}.{more}"
            )


def _caused_ends(shipment: Shipment) -> Iterator[tuple[str, str, Belief]]:
    """The text, the predicate (of a fact) and the end of each item that another episode ends."""
    for original in shipment.episodes:
        if (end := original.episode.history[-1]).cause:
            yield original.episode.content, "", end
        for fact in original.facts:
            if (end := fact.history[-1]).cause and end.rule != "episode":
                yield fact.fact, fact.predicate, end
