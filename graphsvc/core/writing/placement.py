"""Where a new episode goes: in its own chain, in that of what it names, or in place of what it corrects."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.episodes import Fact
from graphsvc.contract.errors import AlreadySuperseded, Invalid, NotFound, OutOfOrder, Retracted
from graphsvc.contract.writes import Action, Statement, Write
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.submission import Submission
from graphsvc.model.entities import are_apart
from graphsvc.model.names import name_key, term_key
from graphsvc.model.order import order, turn
from graphsvc.model.times import Instant, format_time, from_microseconds, to_microseconds
from graphsvc.model.versions import FactVersion, Place, Version, fact_chain, is_fact_chain, root_chain
from graphsvc.store.database import Reader
from graphsvc.store.jobs import last_extracted_version
from graphsvc.store.writing import versions as stored

KEEPS_ITS_PLACE = (
    "An edit cannot change what an episode ends: to do that, retract this source and any that supersede it, "
    "and import them again."
)


@dataclass(frozen=True)
class Target:
    """What a write supersedes or corrects: an episode, or one fact of it."""

    version: Version
    fact: FactVersion | None = None
    first_change: Instant | None = None  # of that fact

    @property
    def id(self) -> str:
        return (self.fact or self.version).id

    @property
    def start(self) -> Instant:
        return (self.fact or self.version).start


def named_version(reader: Reader, view: View, write: Write) -> Version | None:
    """The stored episode that `old_id` or `old_source_id` names."""
    if write.old_id:
        return stored.versions_by_id(reader, view, [write.old_id]).get(write.old_id)
    return _named_in_source(write, stored.versions_in_sources(reader, view, [write.old_source_id or ""]))


def _named_in_source(write: Write, versions: list[Version]) -> Version | None:
    named = [v for v in versions if write.old_name in (None, v.name, v.line.name)]
    standing = [version for version in named if version.standing]
    if len({version.place.chain for version in standing}) > 1:
        raise Invalid(
            f"The source {write.old_source_id} has {len(standing)} episodes; pick by old_id or old_name."
        )
    return max(standing, key=lambda version: version.order) if standing else named[-1] if named else None


def find_target(plan: Plan, write: Write) -> Target:
    if write.old_source_id and (named := _named_in_source(write, plan.source(write.old_source_id))):
        return Target(plan.current(named))
    if write.old_id and (version := plan.version(write.old_id)):
        return Target(version)
    if write.old_id and (found := plan.fact(write.old_id)) and (version := plan.version(found[0].episode_id)):
        if write.action != "supersede":
            raise Invalid(f"Action {write.action} takes a whole episode; use old_id {version.id}.")
        return Target(version, *found)
    wanted = f"episode or fact {write.old_id}" if write.old_id else f"episode from {write.old_source_id}"
    raise NotFound(
        f"{plan.tx.group.public_id} has no {wanted}{f' named {write.old_name}' if write.old_name else ''}."
    )


def newest_version(plan: Plan, version: Version) -> Version | None:
    """The version that stands in an episode's place, if any does."""
    if version.standing or version.corrected_by is None:
        return version if version.standing else None
    chain = plan.chain(version.place.chain)
    return next((v for v in chain if v.standing and v.place.original_id == version.place.original_id), None)


def require_standing(plan: Plan, target: Target) -> None:
    newest = newest_version(plan, target.version)
    if newest is None:
        raise Retracted(f"{target.id} was retracted, which is final. Write a new episode instead.")
    if newest.id != target.version.id:
        facts = plan.facts_of(newest.id) if target.fact else []
        heirs = (
            f.id
            for f in facts
            if target.fact
            and parts(plan.tx.group, f) == parts(plan.tx.group, target.fact)
            and not about_namesakes(f, target.fact)
        )
        current = next(heirs, newest.id)
        raise AlreadySuperseded(f"{target.id} was corrected; use {current} instead.", current_id=current)


def place_new(submission: Submission, episode_id: str, at: Instant) -> Place:
    return Place(episode_id, episode_id, turn(submission.submitted or at, submission.line))


def place_change(plan: Plan, target: Target, own: Place, start: Instant) -> Place:
    require_standing(plan, target)
    if start < target.start:
        raise OutOfOrder(
            f"This change is dated {_date(start)}, before {target.id} starts ({_date(target.start)}). "
            "Give a later valid_at; or use action precede if this held first, or update if the old one was "
            "never right."
        )
    episode_chain = target.version.place.chain
    chain = episode_chain
    if target.version.end.at <= start:
        raise _already_changed(plan, target, episode_chain, start)
    if target.fact:
        chain = target.fact.chain or fact_chain(episode_chain, target.fact.id)
        if target.first_change is not None and target.first_change <= start:
            raise _already_changed(plan, target, chain, start)
        plan.changed_facts[target.fact.id] = replace(target.fact, chain=chain)
    # On one date a change must follow what it names, even if it was submitted earlier and then waited.
    is_tied = start == target.start and own.turn <= target.version.place.turn
    return replace(
        own, chain=chain, change_of=target.id, turn=turn(plan.tx.at, 2**31) if is_tied else own.turn
    )


def place_before(plan: Plan, target: Target, own: Place, start: Instant) -> Place:
    require_standing(plan, target)
    chain = target.version.place.chain
    if start >= target.start:
        raise OutOfOrder(
            f"Dated {_date(start)}, this does not precede {target.id}, which starts {_date(target.start)}. "
            "Give an earlier valid_at, or use action supersede."
        )
    if is_fact_chain(chain) and start < stored.start_of_changed_fact(plan.tx, chain):
        raise OutOfOrder(
            f"{target.id} changes a fact that starts after {_date(start)}. Precede that fact's episode."
        )
    return replace(own, chain=chain, change_of=target.id)


def place_beside(plan: Plan, action: Action | None, target: Target, own: Place, start: Instant) -> Place:
    return (place_before if action == "precede" else place_change)(plan, target, own, start)


def place_correction(plan: Plan, old: Version, start: Instant) -> Place:
    require_standing(plan, Target(old))
    if start != old.start:
        low, high = sorted([old.order, order(start, old.place.turn, old.id)])
        chain = plan.chain(old.place.chain, min(start, old.start))
        passed = [v.id for v in chain if v.standing and low < v.order < high]
        if is_fact_chain(old.place.chain) and start < stored.start_of_changed_fact(plan.tx, old.place.chain):
            passed.append("the fact that it changes")
        if passed:
            raise OutOfOrder(
                f"Dated {_date(start)}, this correction would move {old.id} past {passed[0]}. "
                "Keep it between its neighbours, or retract it and write it again."
            )
    return old.place


def place_corrected_line(plan: Plan, submission: Submission, old: Version, start: Instant) -> Place:
    """An edited line keeps its place. If the edit adds what it supersedes, its chain joins that one."""
    place = place_correction(plan, old, start)
    if submission.write.action not in ("supersede", "precede"):
        return place
    if place.change_of is not None:
        _require_same_chain(plan, submission.write, place)
        return place
    target = find_target(plan, submission.write)
    if target.version.place.chain == place.chain:
        raise OutOfOrder(f"{old.id} cannot supersede {target.id}, which is itself or comes after it.")
    joined = place_beside(plan, submission.write.action, target, place, start)
    plan.join(place.chain, joined.chain)
    return joined


def _require_same_chain(plan: Plan, write: Write, place: Place) -> None:
    # What it superseded may have been erased since.
    with suppress(NotFound, Invalid):
        if root_chain(find_target(plan, write).version.place.chain) != root_chain(place.chain):
            raise OutOfOrder(f"This edit names another episode to supersede. {KEEPS_ITS_PLACE}")


def writers_of(reader: Reader, view: View, versions: Sequence[Version]) -> set[str]:
    """Withdrawing a correction also takes away what its first version's writer said."""
    originals = {v.place.original_id for v in versions if v.place.original_id != v.id}
    firsts = stored.versions_by_id(reader, view, originals).values() if originals else []
    return {version.writer for version in (*versions, *firsts)}


def inherited_chains(plan: Plan, corrected_id: str | None, statements: list[Statement]) -> list[str | None]:
    """A change to one fact goes on ending the correction's fact with the same three parts."""
    waiting: dict[tuple[str, ...], list[FactVersion]] = {}
    for fact in plan.facts_of(last_extracted_version(plan.tx, corrected_id)) if corrected_id else []:
        waiting.setdefault(parts(plan.tx.group, fact), []).append(fact)

    def inherited(statement: Statement) -> str | None:
        alike = waiting.get(parts(plan.tx.group, statement), [])
        same = (at for at, fact in enumerate(alike) if not about_namesakes(fact, statement))
        return None if (at := next(same, None)) is None else alike.pop(at).chain

    return list(map(inherited, statements))


def about_namesakes(one: Fact | FactVersion | Statement, other: Fact | FactVersion | Statement) -> bool:
    """Of two facts with the same `parts`."""
    return are_apart((one.subject_key, one.object_key), (other.subject_key, other.object_key))


def parts(group: Group, fact: Fact | FactVersion | Statement) -> tuple[str, str, str]:
    resolve = group.aliases.resolve
    return name_key(resolve(fact.subject)), term_key(fact.predicate), name_key(resolve(fact.object))


def start_of(submission: Submission, corrected: Version | None, at: Instant) -> Instant:
    if submission.write.valid_at:
        return to_microseconds(submission.write.valid_at)
    return corrected.start if corrected else submission.submitted or at


def _already_changed(plan: Plan, target: Target, chain: str, start: Instant) -> AlreadySuperseded:
    live = next(v for v in plan.chain(chain, start + 1) if v.standing and v.start <= start)
    return AlreadySuperseded(
        f"{target.id} was already changed by {_date(start)}; supersede {live.id} instead.", current_id=live.id
    )


def _date(instant: Instant) -> str:
    return format_time(from_microseconds(instant))
