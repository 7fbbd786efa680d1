"""All that a decision would do. Its own code runs, under the lock, on an edit that writes nothing."""

from collections.abc import Callable, Iterator
from typing import Literal

from graphsvc.access.groups import Group
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.errors import DedupRequired, Refusal, ReviewChanged, Unavailable
from graphsvc.contract.reviews import (
    Addition,
    Candidate,
    Decision,
    EndedFact,
    Ending,
    Obstacle,
    Preview,
    PreviewQuery,
)
from graphsvc.contract.writes import Statement
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.held_writes import Contest, prepare_contest
from graphsvc.core.reviews.rivals import quoted
from graphsvc.core.reviews.subjects import SUBJECTS, Apply, writes_of
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.moves import Moves, moves_of
from graphsvc.core.writing.plan import Plan
from graphsvc.model.ends import NO_END, WHY, End
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import end_time, from_microseconds, to_microseconds
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reading.recorded import touched_since
from graphsvc.store.writing.new_items import NewEpisode

_MEETS_THE_GATE = "It repeats or contradicts a note that is stored by now. Say how the two relate."
_FACTS_TO_COME = (
    "A language model finds its facts after it is stored. They may end facts that are not listed."
)


class _Rehearsal(Edit):
    is_rehearsal = True

    def __init__(self, edit: Edit) -> None:
        super().__init__(edit.caller, edit.tx)
        self.steps: list[tuple[Plan, Moves]] = []

    def record(self, plan: Plan, moves: Moves | None = None) -> None:
        self.steps.append((plan, moves or moves_of(plan)))

    @property
    def displaced(self) -> list[str]:
        return list(dict.fromkeys(id for _, moves in self.steps for id in moves.displaced))


def preview(
    caller: Caller, group: Group, review: StoredReview, query: PreviewQuery
) -> tuple[list[Candidate], Preview]:
    """What is in the review's way now, and what would come of a decision."""
    contested = prepare_contest(caller, group, review)
    with editing(caller, group, "read") as edit:
        contest = contested(edit)
        # Should a commit come before the rehearsal, the earlier time errs on the side of refusing.
        known_at = from_microseconds(max(review.submitted, edit.tx.stamp.at if edit.tx.stamp else 0))
    choice = query.decision or ("replace" if review.kind == "conflict" else "approve")
    first = contest.candidates[0].id if contest.candidates and choice != "approve" else None
    decision = Decision(decision=choice, action=query.action, old_id=query.old_id or first)
    shown = Preview(known_at=known_at, decision=choice, actions=contest.actions)
    try:
        apply = SUBJECTS[review.subject].accept(caller, group, review, decision)
        with editing(caller, group, "read") as edit:
            apply(rehearsal := _Rehearsal(edit))
            return contest.candidates, _with_effects(shown, review, rehearsal)
    except Unavailable:
        raise
    except Refusal as refusal:
        detail = _MEETS_THE_GATE if isinstance(refusal, DedupRequired) else refusal.detail
        obstacle = Obstacle(code=refusal.code, detail=detail)
        return contest.candidates, shown.model_copy(update={"refusal": obstacle})


def as_shown(caller: Caller, group: Group, review: StoredReview, decision: Decision, apply: Apply) -> Apply:
    """The same, but refused if it bears on anything that changed after the reviewer read the review."""
    if decision.known_at is None or review.kind == "finding":
        return apply
    seen, contested = to_microseconds(decision.known_at), prepare_contest(caller, group, review)

    def checked(edit: Edit) -> list[str]:
        touched = touched_since(edit.tx, seen)
        if touched is None or (touched and not touched.isdisjoint(_at_stake(edit, apply, contested))):
            raise ReviewChanged("What this decision bears on has changed since you read it. Read it again.")
        return apply(edit)

    return checked


def _at_stake(edit: Edit, apply: Apply, contested: Callable[[Edit], Contest]) -> Iterator[str]:
    yield from (candidate.id for candidate in contested(edit).candidates)
    apply(rehearsal := _Rehearsal(edit))
    yield from rehearsal.displaced


def _with_effects(shown: Preview, review: StoredReview, rehearsal: _Rehearsal) -> Preview:
    tx, steps = rehearsal.tx, rehearsal.steps
    moved = [move for _, moves in steps for move in (*moves.episodes, *moves.facts)]
    ends = {span.id: end for span, end in moved}
    cuts = {span.id: end for span, end in moved if end.at < span.end.at}
    new = [each for plan, _ in steps for each in plan.episodes.values()]
    lengthened = list(dict.fromkeys(span.episode_id for span, end in moved if end.at > span.end.at))
    stored = episodes_with_facts(tx, tx.view, {*rehearsal.displaced, *lengthened})
    corrections = {id: old.corrected_by for plan, _ in steps for id, old in plan.withdrawn.items()}
    warnings = [
        f"{quoted(stored[id][0].content)} would hold for longer." for id in lengthened if id in stored
    ]
    if any(each.episode.extraction.status == "pending" for each in new):
        warnings.append(_FACTS_TO_COME)
    _, total = writes_of(review, 0)
    effects = {
        "action": new[-1].episode.action if new and total == 1 else None,
        "adds": [_addition(each, ends) for each in new],
        "unchanged": max(total - len(new), 0),
        "ends": [_ending(*stored[id], corrections, cuts) for id in rehearsal.displaced],
        "warnings": warnings,
    }
    return shown.model_copy(update=effects)


def _addition(new: NewEpisode, ends: dict[str, End]) -> Addition:
    episode = new.episode

    def dated(id: str, statement: Statement) -> Statement:
        end = end_time(ends[id].at) if id in ends else statement.invalid_at
        return statement.model_copy(update={"valid_at": statement.start(episode.valid_at), "invalid_at": end})

    return Addition(
        content=episode.content,
        name=episode.name,
        valid_at=episode.valid_at,
        invalid_at=end_time(ends.get(episode.id, NO_END).at),
        facts=[dated(fact.id, fact.statement) for fact in new.facts],
    )


def _ending(
    episode: Episode, facts: list[Fact], corrections: dict[str, str | None], cuts: dict[str, End]
) -> Ending:
    effect: Literal["ended", "facts_ended", "corrected", "retracted"]
    if episode.id in corrections:
        effect = "corrected" if corrections[episode.id] else "retracted"
        return Ending(episode=episode, effect=effect, at=None, facts=[])
    ended = [
        EndedFact(fact=fact, at=from_microseconds(cut.at), why=WHY[cut.rule])
        for fact in facts
        if (cut := cuts.get(fact.id))
    ]
    if episode.id in cuts:
        return Ending(episode=episode, effect="ended", at=from_microseconds(cuts[episode.id].at), facts=ended)
    return Ending(episode=episode, effect="facts_ended", at=min(each.at for each in ended), facts=ended)
