"""Replacing locally extracted facts at a new record time, so that an earlier `known_at` keeps its answer."""

from collections.abc import Sequence
from datetime import datetime

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode
from graphsvc.contract.queries import EpisodeQuery
from graphsvc.contract.reextraction import ChangedFacts, Reextracted, Reextraction
from graphsvc.contract.writes import Statement
from graphsvc.core.caller import Caller
from graphsvc.core.paging import Cursor, page_of
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.extraction import extract_again
from graphsvc.core.writing.placement import inherited_chains, parts
from graphsvc.core.writing.plan import Plan
from graphsvc.model.times import format_time
from graphsvc.model.versions import FactVersion, Vector
from graphsvc.store.groups import group_counts
from graphsvc.store.reading.listing import list_episodes
from graphsvc.store.whole_groups.snapshots import episode_records
from graphsvc.store.writing.new_items import EpisodeFacts, NewFact
from graphsvc.store.writing.versions import facts_changed_alone, versions_by_id


def reextract(caller: Caller, group_name: str, request: Reextraction) -> Reextracted:
    """It can end what a person attested, so it is for reviewers."""
    group = caller.group(group_name, "review")
    view = caller.view_of([group])
    # Selecting by start takes in those that have ended, and those that have yet to begin.
    query = EpisodeQuery(limit=request.limit, since=datetime.fromisoformat("0001-01-01T00:00Z"))
    found = list_episodes(caller.database, view, query, Cursor.of(request).position)
    page, cursor = page_of(found, request.limit, view)
    local = [episode for episode in page if episode.extraction.method == "local"]
    records = episode_records(caller.database, view, [episode.id for episode in local])
    stored = {r.episode.id: [fact.statement() for fact in r.facts if not fact.replaced_at] for r in records}
    changed = [
        (episode, new)
        for episode, new in zip(local, extract_again(caller, group, local), strict=True)
        if episode.id in stored and _differ(group, stored[episode.id], new)
    ]
    left_alone = _would_revive(caller, group, stored, {episode.id: new for episode, new in changed})
    safe = [(episode, new) for episode, new in changed if episode.id not in left_alone]
    if safe and not request.dry_run:
        texts = [statement.in_words() for _, new in safe for statement in new]
        vectors = dict(zip(texts, caller.memory.embedder.embed(texts), strict=True))
        with editing(caller, group, "review") as edit:
            _replace(edit, safe, vectors)
    return Reextracted(
        episodes=len(page),
        total=group_counts(caller.database, view).get(group.id, (0, 0))[0],
        changed=[_report(e.id, stored[e.id], new, e.id in left_alone) for e, new in changed],
        next_cursor=cursor,
    )


def _would_revive(
    caller: Caller, group: Group, old: dict[str, list[Statement]], new: dict[str, list[Statement]]
) -> set[str]:
    """A change ends only the fact with its three parts, so not a new one that may be the same, reworded."""

    def may_be_reworded(fact: FactVersion) -> bool:
        before, after = ({parts(group, s) for s in facts[fact.episode_id]} for facts in (old, new))
        return parts(group, fact) not in after and bool(after - before)

    changed_alone = facts_changed_alone(caller.database, caller.view_of([group]), new)
    return {fact.episode_id for fact in changed_alone if may_be_reworded(fact)}


def _replace(
    edit: Edit, changed: Sequence[tuple[Episode, list[Statement]]], vectors: dict[str, Vector]
) -> None:
    plan = Plan(edit.tx)
    versions = versions_by_id(edit.tx, edit.tx.view, (episode.id for episode, _ in changed))
    for episode, statements in changed:
        # It may have been withdrawn since it was read.
        if (version := versions.get(episode.id)) and version.standing:
            chains = inherited_chains(plan, episode.id, statements)
            facts = [
                NewFact(s, vectors[s.in_words()], chain) for s, chain in zip(statements, chains, strict=True)
            ]
            plan.emptied.add(episode.id)
            plan.late_facts.append((version, EpisodeFacts(episode, version.place.turn, facts)))
    edit.record(plan)


def _differ(group: Group, old: list[Statement], new: list[Statement]) -> bool:
    """Another spelling of the same entity is no change."""

    def meanings(statements: list[Statement]) -> set[object]:
        return {(parts(group, s), s.weight, s.valid_at, s.invalid_at) for s in statements}

    return meanings(old) != meanings(new)


def _report(episode_id: str, old: list[Statement], new: list[Statement], left_alone: bool) -> ChangedFacts:
    before, after = list(map(_spelled, old)), list(map(_spelled, new))
    return ChangedFacts(
        episode_id=episode_id,
        dropped=[fact for fact in before if fact not in after],
        added=[fact for fact in after if fact not in before],
        left_alone=left_alone,
    )


def _spelled(s: Statement) -> str:
    dates = [
        f", {word} {format_time(time)}"
        for word, time in (("from", s.valid_at), ("until", s.invalid_at))
        if time
    ]
    return f"{s.subject} | {'NOT ' * (s.weight < 0)}{s.predicate} | {s.object}{''.join(dates)}"
