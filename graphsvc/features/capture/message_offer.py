"""A kept message, as an offer. Nobody is there to answer the dedup gate, so it stops only a proven
duplicate, which is dropped, and a correction, which waits for a person.
"""

from dataclasses import replace

from graphsvc.contract.reviews import Candidate
from graphsvc.core.gates.neighbours import neighbours
from graphsvc.core.writing.episode_offer import EpisodeOffer
from graphsvc.core.writing.outcomes import Duplicate, Held
from graphsvc.core.writing.path import Offer
from graphsvc.core.writing.placement import start_of
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.proposal import Proposal
from graphsvc.language.comparison import says_the_same
from graphsvc.language.screening.corrections import rejects
from graphsvc.language.screening.screening import Kept
from graphsvc.model.names import digest, holds_in
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reviews import reviews_by_fingerprint
from graphsvc.store.writing.versions import twins

_SAME_MATTER = 0.4


class MessageOffer(Offer):
    def __init__(self, said: EpisodeOffer, claim: EpisodeOffer, kept: Kept, sha256: str) -> None:
        self.said, self._claim, self._kept, self._sha256 = said, claim, kept, sha256
        self.fingerprint = digest(said.submission.author, sha256)
        self._disputed: list[Candidate] = []

    def repeated(self, tx: GroupTransaction) -> Duplicate | None:
        """A file loaded twice brings nothing back, but words may be said anew once they have ended.

        The digest only finds the suspects: it takes 5 mW for 5 MW.
        """
        at, text = start_of(self.said.submission, None, tx.at), self._kept.text
        found = (twin for twin, _ in twins(tx, tx.view, [(self._sha256, at)])[0])
        ids = [twin.id for twin in found if twin.start == at or (twin.standing and twin.end.at > at)]
        for episode, _ in episodes_with_facts(tx, tx.view, ids).values() if ids else ():
            if says_the_same(episode.content, text):
                return Duplicate(episode.id)
        while reviews := reviews_by_fingerprint(tx, [self.fingerprint]):
            same = [each for each in reviews if says_the_same(each.proposal.get("summary", text), text)]
            if waiting := [each for each in same if each.decided is None or each.decided > at]:
                return Duplicate(review_id=waiting[0].id)
            if len(same) == len(reviews):
                break
            # Other words have this fingerprint, and would take this message's review for their own.
            self.fingerprint = digest(self.fingerprint)
        return None

    def duplicate(self, plan: Plan) -> Duplicate | None:
        # A preference that is said again counts towards its entry, so each saying is kept.
        if (repeated := self.repeated(plan.tx)) or self._kept.signal == "preference":
            return repeated
        near, tags = self._claim.candidates(plan), self.said.submission.write.tags
        if self._kept.signal == "correction":
            self._disputed = self._rejected(plan.tx) or [c for c in near if c.relation == "contradicts"]
        # What was compared may be only a part of what was said.
        proven = (c for c in near if c.relation == "duplicate" and says_the_same(c.content, self._kept.text))
        same = (c for c in proven if holds_in(c.tags, tags))
        return None if self._disputed else next((Duplicate(candidate.id) for candidate in same), None)

    def fill(self, plan: Plan) -> None:
        plan.add(
            replace(Proposal(plan, self.said.submission).assemble(self.said.extracted), digest=self._sha256)
        )

    def for_a_person(self, plan: Plan) -> Held | None:
        return Held("A captured correction contradicts this.", self._disputed) if self._disputed else None

    def _rejected(self, tx: GroupTransaction) -> list[Candidate]:
        """A correction that names the wrong value finds its target even if the two are worded apart."""
        claim = self._claim
        near = neighbours(claim.memory, tx, claim.submission.write.text, claim.extracted)
        near.sort(key=lambda n: -n.similarity)
        named = [n for n in near if n.similarity >= _SAME_MATTER and rejects(self._kept.sentence, n.content)]
        episodes = episodes_with_facts(tx, tx.view, [other.id for other in named])
        return [
            Candidate(**dict(episodes[n.id][0]), similarity=round(n.similarity, 3), relation="contradicts")
            for n in named
        ]
