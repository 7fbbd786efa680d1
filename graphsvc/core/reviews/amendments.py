"""Settling whether a record that was superseded in part goes on holding."""

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode
from graphsvc.contract.reviews import Decision
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import GroundsGone
from graphsvc.core.reviews.subjects import Apply
from graphsvc.core.writing.amendments import name_of
from graphsvc.core.writing.edit import Edit
from graphsvc.core.writing.episode_offer import offer_episode
from graphsvc.core.writing.path import write_now
from graphsvc.core.writing.submission import Attestation, Submission
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import OPEN
from graphsvc.model.versions import Version
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.writing.versions import versions_by_id, versions_in_chains, versions_in_sources


def prepare_amendment(caller: Caller, group: Group, review: StoredReview, decision: Decision) -> Apply:
    if decision.decision != "replace":
        return lambda _: []
    newer, older = review.proposal["newer"], review.proposal["candidates"][0]["id"]
    olds = [version.id for version in _live(caller, group, older)] if _live(caller, group, newer) else []
    found = episodes_with_facts(caller.database, caller.view_of([group]), [newer, *olds])
    writes = [_ending(found[newer][0], found[id][0], decision.reason) for id in olds]
    reviewer = caller.principal.id
    offers = [
        offer_episode(caller, group, Submission(write, reviewer, Attestation("confirmed", reviewer)))
        for write in writes
    ]

    def apply(edit: Edit) -> list[str]:
        if not offers:
            raise GroundsGone("One of the two records has ended or been retracted, so this is outdated.")
        return [id for offer in offers for id in write_now(edit, offer)]

    return apply


def _ending(new: Episode, old: Episode, reason: str | None) -> Write:
    said = f"{name_of(new)} supersedes {name_of(old)}."
    date = max(new.valid_at, old.valid_at)
    return Write(
        content=said, facts=[], valid_at=date, action="supersede", old_id=old.id, reason=reason or said
    )


def _live(caller: Caller, group: Group, episode_id: str) -> list[Version]:
    """What stands today of the record that this episode belonged to."""
    database, view = caller.database, caller.view_of([group])
    versions = [
        version
        for own in versions_by_id(database, view, [episode_id]).values()
        for version in (
            versions_in_sources(database, view, [own.source_id])
            if own.source_id
            else versions_in_chains(database, view, [own.place.chain])
        )
    ]
    return [version for version in versions if version.standing and version.end.at == OPEN]
