"""A record that is superseded in part is never shown without the one that supersedes it."""

from graphsvc.access.views import View
from graphsvc.contract.context import Amendment, ContextQuery, Item
from graphsvc.contract.episodes import Episode
from graphsvc.core.caller import Caller
from graphsvc.features.context.items import passage_item
from graphsvc.features.context.reminders import applies
from graphsvc.language.passages import passages
from graphsvc.language.terms import terms
from graphsvc.store.reading.amendments import read_amending


def with_amendments(caller: Caller, view: View, query: ContextQuery, items: list[Item]) -> list[Item]:
    amending = (
        read_amending(caller.database, view, list({item.episode_id for item in items})) if items else {}
    )
    shown: dict[tuple[str, int | None], Item] = {}
    for item in items:
        newer = [each for each in amending.get(item.episode_id, []) if applies(query, each)]
        marks = [Amendment(episode_id=each.id, title=each.name, since=each.valid_at) for each in newer]
        shown[item.id, item.start] = item.model_copy(update={"superseded_in_part": marks})
        for episode in newer:
            if all(other.episode_id != episode.id for other in shown.values()):
                found = next((other for other in items if other.episode_id == episode.id), None)
                beside = found or _nearest(episode, query.query, item)
                shown[beside.id, beside.start] = beside
    return list(shown.values())[: max(query.limit, len(items))]


def _nearest(episode: Episode, question: str, old: Item) -> Item:
    """Its passage that has most of the question's words, and then of the older passage's."""
    wanted = [set(terms(text).words) for text in (question, old.text)]
    start, end, _ = max(
        passages(episode.name, episode.content),
        key=lambda p: [
            len(each.intersection(terms(episode.content[p.start : p.end]).words)) for each in wanted
        ],
    )
    return passage_item(episode, start, end, old.relevance)
