"""Items, from what a search found."""

from graphsvc.contract.context import Item
from graphsvc.contract.episodes import Episode
from graphsvc.features.search import Hit
from graphsvc.language.passages import title_above


def passage_item(episode: Episode, start: int, end: int, relevance: float) -> Item:
    return Item(
        kind="passage",
        id=episode.id,
        episode_id=episode.id,
        group_id=episode.group_id,
        title=episode.name,
        source_id=episode.source_id,
        author=episode.author,
        attested=episode.attested_by is not None,
        valid_at=episode.valid_at,
        text=episode.content[start:end],
        start=start,
        end=end,
        relevance=relevance,
        outdated_at=episode.outdated.at if episode.outdated else None,
    )


def item_of(hit: Hit) -> Item:
    item = passage_item(hit.episode, hit.start, hit.end, hit.relevance)
    item = item.model_copy(update={"via": hit.via, "outdated_at": hit.outdated_at})
    if hit.fact:
        own = {"id": hit.fact.id, "valid_at": hit.fact.valid_at, "text": hit.text}
        return item.model_copy(update=own | {"kind": "fact", "start": None, "end": None})
    headings = hit.wording.removesuffix(hit.text).removeprefix(f"{hit.episode.name}: ")
    if hit.episode.name and (title := title_above(hit.episode.content, hit.start)):
        headings = headings.removeprefix(f"{title}: ")
    return item.model_copy(update={"section": headings.removesuffix(": ") or None})
