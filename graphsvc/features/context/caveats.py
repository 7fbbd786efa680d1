"""What a reader must know of an item: what held before it, and whether somebody disputes it."""

from graphsvc.access.views import View
from graphsvc.contract.context import Former, Item
from graphsvc.contract.excerpts import preview
from graphsvc.contract.reviews import ReviewQuery
from graphsvc.core.caller import Caller
from graphsvc.core.writing import amendments
from graphsvc.language.function_words import content_words
from graphsvc.language.sentences import sentences
from graphsvc.model.limits import LIST_ITEMS
from graphsvc.model.times import from_microseconds
from graphsvc.store.reading.search import Replaced, read_replaced
from graphsvc.store.reviews import list_reviews

_LINE = 200


def with_caveats(caller: Caller, view: View, items: list[Item]) -> list[Item]:
    if not items:
        return []
    disputes = _disputes(caller, view)
    replaced = read_replaced(caller.database, view, list({item.episode_id for item in items}))
    held_then = {item.episode_id for item in items if item.held_at}
    changed: dict[str, tuple[Item, Former]] = {}
    for item in items:
        own = (old for old in replaced if old.by == item.episode_id and old.episode_id not in held_then)
        if former := next(filter(None, (_former(item, old) for old in own)), None):
            changed.setdefault(item.episode_id, (item, former))
    formers = {id(item): former for item, former in changed.values()}
    # The line about a former value takes the place of a note that said no more.
    told = {former.episode_id for former in formers.values()}
    return [
        item.model_copy(update={"former": formers.get(id(item)), "dispute": disputes.get(item.episode_id)})
        for item in items
        if not (item.outdated_at and item.episode_id in told and len(sentences(item.text)) == 1)
    ]


def _disputes(caller: Caller, view: View) -> dict[str, str]:
    """By episode, from the reviews that the caller may see."""
    reviewed = [group.id for group in view.groups if caller.may("review", group)]
    query = ReviewQuery(kind="conflict", limit=LIST_ITEMS)
    waiting = list_reviews(
        caller.database, view, query, author=caller.principal.id, reviewed=reviewed, after=""
    )
    return {
        other["id"]: preview(review.proposal.get("summary") or review.reason, _LINE)
        for review in waiting
        if review.subject != amendments.SUBJECT
        for other in review.proposal.get("candidates", [])
    }


def _former(item: Item, old: Replaced) -> Former | None:
    """None if what changed is not what the item is about."""
    said = content_words(item.text)
    if old.fact:
        is_about = item.start == 0 or said & content_words(f"{old.fact.subject} {old.fact.object}")
        text = (
            f"{old.fact.subject} {old.fact.predicate.replace('_', ' ')} {old.fact.object}" if is_about else ""
        )
    elif len(old.content) <= _LINE:
        text = old.content if old.content != item.text else ""
    elif old.name and old.name != item.title:
        text = old.name
    else:
        changed = [each for each in sentences(old.content) if each not in item.text]
        is_kept = item.text in old.content
        text = "" if is_kept else max(changed, key=lambda each: len(said & content_words(each)), default="")
    until = from_microseconds(old.at)
    return Former(text=preview(text, _LINE), until=until, episode_id=old.episode_id) if text else None
