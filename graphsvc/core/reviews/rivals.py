"""The other side of a conflict. It was noted at the filing, and may have been replaced since."""

from collections.abc import Sequence
from datetime import datetime

from graphsvc.access.views import View
from graphsvc.contract.errors import AlreadySuperseded, Refusal, Retracted
from graphsvc.contract.reviews import Candidate
from graphsvc.model.names import text_key
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import Instant, to_microseconds
from graphsvc.store.database import Reader
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.versions import versions_by_id, versions_in_chains

_QUOTED_CHARACTERS = 120


def standing_rivals(reader: Reader, view: View, review: StoredReview) -> list[Candidate]:
    """Each filed candidate, or the episode that has taken its place."""
    if not (filed := review.proposal.get("candidates")):
        return []
    heirs = successors(reader, view, review, [candidate["id"] for candidate in filed])
    verdicts = {heir: each for each in reversed(filed) if (heir := heirs.get(each["id"]))}
    episodes = episodes_with_facts(reader, view, verdicts)
    rivals = []
    for id in dict.fromkeys(heirs.get(candidate["id"]) for candidate in filed):
        if id in episodes:
            episode, verdict = episodes[id][0], verdicts[id]
            if text_key(episode.content) == text_key(review.proposal["summary"]):
                verdict = {"similarity": 1, "relation": "duplicate"}
            rivals.append(Candidate(**verdict | dict(episode)))
    return rivals


def successors(reader: Reader, view: View, review: StoredReview, ids: Sequence[str]) -> dict[str, str | None]:
    """For each episode that is still there: the one of its chain that holds now, if any stands."""
    at = max(start_of_write(review), to_microseconds(view.as_of))
    versions = versions_by_id(reader, view, ids).values()
    heirs: dict[str, str | None] = {v.id: v.id for v in versions if v.standing and v.end.at > at}
    for version in (each for each in versions if each.id not in heirs):
        chain = versions_in_chains(reader, view, [version.place.chain])
        holding = (each for each in chain if each.standing and each.end.at > at)
        heir = min(holding, key=lambda each: each.order, default=None)
        heirs[version.id] = heir.id if heir else None
    return heirs


def start_of_write(review: StoredReview) -> Instant:
    date = review.proposal["writes"][0].get("valid_at")
    return to_microseconds(datetime.fromisoformat(date)) if date else review.submitted


def overtaken(reader: Reader, view: View, current_id: str | None) -> Refusal:
    """For a decision about an episode that no longer stands. A reviewer knows episodes by their words."""
    advice = "Read the review again, and decide against what stands."
    if current_id is None:
        return Retracted(f"The note that this was compared with has been retracted since. {advice}")
    found = episodes_with_facts(reader, view, [current_id])
    by = f" by {quoted(found[current_id][0].content)}" if found else ""
    return AlreadySuperseded(
        f"The note that this was compared with has been replaced since{by}. {advice}", current_id=current_id
    )


def quoted(content: str) -> str:
    line = " ".join(content.split())
    return f'"{line[:_QUOTED_CHARACTERS]}{"…" * (len(line) > _QUOTED_CHARACTERS)}"'
