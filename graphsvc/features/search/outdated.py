"""A passage that states a fact which has ended ranks below the episode that holds now, and brings it in."""

from collections.abc import Callable, Iterator, Sequence

from graphsvc.access.views import View
from graphsvc.contract.search import FoundEpisode
from graphsvc.model.names import name_key
from graphsvc.store.database import Reader
from graphsvc.store.reading.search import EndedFact, read_ended

# What is brought in may be outdated in turn. Each round costs up to two queries.
_ROUNDS = 8


def below_what_holds(
    reader: Reader,
    view: View,
    ranked: list[FoundEpisode],
    ended: dict[str, EndedFact],
    find: Callable[[Sequence[str]], list[FoundEpisode]],
) -> list[FoundEpisode]:
    """`find` gives those of some episodes that pass the search's filters. `ended` is already read."""
    found = {episode.id: episode for episode in ranked}
    holders: dict[str, list[str]] = {}
    newcomers = ranked
    for _ in range(_ROUNDS):
        outdated = [(episode, episode.outdated.facts) for episode in newcomers if episode.outdated]
        if not outdated:
            break
        if unread := [id for _, ids in outdated for id in ids if id not in ended]:
            ended = ended | read_ended(reader, view, unread)
        for episode, ids in outdated:
            facts = (ended[id] for id in ids if id in ended)
            holders[episode.id] = [fact.holder for fact in facts if fact.holder and states(episode, fact)]
        missing = list({id: None for episode, _ in outdated for id in holders[episode.id] if id not in found})
        newcomers = find(missing) if missing else []
        found |= {episode.id: episode for episode in newcomers}

    def after_its_holders(id: str) -> Iterator[FoundEpisode]:
        if episode := found.pop(id, None):
            for holder in holders.get(id, []):
                yield from after_its_holders(holder)
            yield episode

    return [episode for first in ranked for episode in after_its_holders(first.id)]


def states(episode: FoundEpisode, fact: EndedFact) -> bool:
    """A long note is outdated as a whole, but most of its passages are about something else."""
    passage = episode.passage.text
    return passage.strip() == episode.content.strip() or name_key(fact.object) in name_key(passage)
