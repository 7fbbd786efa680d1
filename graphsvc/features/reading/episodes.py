"""Reading facts, episodes and their history."""

from collections import defaultdict

from graphsvc.contract.episodes import Supersede
from graphsvc.contract.queries import EpisodeQuery, FactQuery, Query
from graphsvc.contract.reading import Episodes, Facts, History, HistoryQuery, OneEpisode
from graphsvc.core.caller import Caller, echo, unknown_episode
from graphsvc.core.one_state import in_one_state
from graphsvc.core.paging import Cursor, page_of
from graphsvc.features.reading.labelled import count_episodes, find_episodes
from graphsvc.features.reading.misses import missed_episodes, missed_facts
from graphsvc.store.reading import listing
from graphsvc.store.reading.episodes import chain_history, episodes_with_facts


@in_one_state
def list_facts(caller: Caller, query: FactQuery) -> Facts:
    cursor = Cursor.of(query)
    view = caller.view(cursor.moment(query))
    facts, following = page_of(
        listing.list_facts(caller.database, view, query, cursor.position), query.limit, view
    )
    answered = echo(view)
    if not (facts or cursor.position):
        answered["warnings"] += missed_facts(caller, view, query)
    if query.count:
        predicates = listing.select_facts(caller.database, view, query).count_by_predicate()
        answered |= {"predicates": predicates, "total": sum(predicates.values())}
    return Facts(**answered, facts=facts, next_cursor=following)


@in_one_state
def list_episodes(caller: Caller, query: EpisodeQuery) -> Episodes:
    cursor = Cursor.of(query)
    view = caller.view(cursor.moment(query))
    episodes, following = page_of(find_episodes(caller, view, query, cursor.position), query.limit, view)
    answered = echo(view)
    if not (episodes or cursor.position):
        answered["warnings"] += missed_episodes(caller, view, query)
    total = count_episodes(caller, view, query) if query.count else None
    return Episodes(**answered, episodes=episodes, total=total, next_cursor=following)


@in_one_state
def get_episode(caller: Caller, episode_id: str, query: Query) -> OneEpisode:
    """By id an episode answers even when it has ended or no longer stands; its fields say so."""
    view = caller.view_by_id(query)
    found = episodes_with_facts(caller.database, view, [episode_id])
    if not found:
        raise unknown_episode()
    episode, facts = found[episode_id]
    return OneEpisode(**dict(episode), **echo(view) | {"warnings": []}, facts=facts)


@in_one_state
def get_history(caller: Caller, episode_id: str, query: HistoryQuery) -> History:
    cursor = Cursor.of(query)
    view = caller.view_by_id(cursor.moment(query))
    chain = chain_history(caller.database, view, episode_id)
    if not chain:
        raise unknown_episode()
    if view.is_past:
        # Two chains can be joined later; the edges known at the time tell them apart.
        members = _connected(episode_id, [supersede for *_, supersedes in chain for supersede in supersedes])
        chain = [(f"{n:016}", *entry[1:]) for n, entry in enumerate(e for e in chain if e[1].id in members)]
    after = cursor.position or ""
    rest = [(position, (episode, supersedes)) for position, episode, supersedes in chain if position > after]
    page, following = page_of(rest, query.limit, view)
    ids = {episode.id for _, episode, _ in chain}
    supersedes = [
        s for episode, edges in page for s in edges if s.old_id == episode.id or s.old_id not in ids
    ]
    return History(
        **echo(view) | {"warnings": []},
        episodes=[episode for episode, _ in page],
        supersedes=supersedes,
        next_cursor=following,
    )


def _connected(start: str, supersedes: list[Supersede]) -> set[str]:
    adjacent = defaultdict(set)
    for supersede in supersedes:
        if supersede.kind != "implied":
            adjacent[supersede.new_id].add(supersede.old_id)
            adjacent[supersede.old_id].add(supersede.new_id)
    members, frontier = set[str](), {start}
    while frontier:
        members |= frontier
        frontier = {other for member in frontier for other in adjacent[member]} - members
    return members
