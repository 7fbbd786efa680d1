"""All that was ever recorded about an entity or a facet, and the record times of whole groups."""

from typing import Literal, NamedTuple

from graphsvc.access.views import View
from graphsvc.contract.episodes import Episode, Fact
from graphsvc.contract.reading import RecordTime
from graphsvc.model.ends import Rule
from graphsvc.model.times import Instant, from_microseconds
from graphsvc.store.database import Reader, Row
from graphsvc.store.reading.listing import Selection
from graphsvc.store.shapes import episode_shape, fact_shape, to_episode, to_fact
from graphsvc.store.visibility import believed, recorded, scope

_ITS_EPISODE = """MATCH (e:Episodic {uuid: x.episodes[0]}) USING INDEX e:Episodic(uuid)
    WHERE e.group_id = x.group_id"""
_STATED_AGAIN = f"""EXISTS {{
    {_ITS_EPISODE} MATCH (new:Episodic {{uuid: e.corrected_by}}) USING INDEX new:Episodic(uuid)
    WHERE new.group_id = x.group_id UNWIND new.entity_edges AS id
    MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
    WHERE f.group_id = x.group_id AND f.known_from <= $known AND f.triple_key = x.triple_key
        AND (f.weight < 0) = (x.weight < 0) RETURN f
}}"""
# An alias, a new extraction, or a correction that repeats a fact closes it without calling it wrong.
EVER_A_FACT = f"""{recorded("x")}
    AND (x.known_to > $known OR x.moved IS NULL AND x.replaced IS NULL AND NOT {_STATED_AGAIN})"""
EVER_AN_EPISODE = recorded("x")


class Withdrawal(NamedTuple):
    how: Literal["corrected", "retracted"]
    at: Instant


class Recorded(NamedTuple):
    item: Episode | Fact
    withdrawal: Withdrawal | None
    rule: Rule
    cause_id: str | None  # the episode that ended or corrected it, unless that was erased


def ever_recorded(
    selection: Selection, view: View, before: str | None, *, of_facts: bool
) -> list[tuple[str, Recorded]]:
    """One more than the limit, newest first, each with its position in the list."""
    correction = f"COLLECT {{ {_ITS_EPISODE} RETURN e.corrected_by }}[0]" if of_facts else "x.corrected_by"
    rows = selection.page(
        before,
        f"""{{item: {(fact_shape if of_facts else episode_shape)("x", view)},
            withdrawn: CASE WHEN x.known_to <= $known THEN [x.known_to, {correction}] END,
            rule: {believed("x", "end_rules", view)}, cause: {believed("x", "end_causes", view)}}}""",
    )
    there = _existing(selection.reader, view, {cause for row in rows if (cause := _cause(row))})
    return [
        (
            row["item"]["order"],
            Recorded(
                (to_fact if of_facts else to_episode)(row["item"]),
                _withdrawal(*row["withdrawn"]) if row["withdrawn"] else None,
                row["rule"],
                _cause(row) if _cause(row) in there else None,
            ),
        )
        for row in rows
    ]


def _withdrawal(at: Instant, correction: str | None) -> Withdrawal:
    return Withdrawal("corrected" if correction else "retracted", at)


def _cause(row: Row) -> str | None:
    return (row["withdrawn"][1] if row["withdrawn"] else row["cause"]) or None


def _existing(reader: Reader, view: View, ids: set[str]) -> set[str]:
    rows = reader.read(
        f"""UNWIND $ids AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        WHERE {recorded("e")} RETURN id""",
        ids=list(ids),
        **scope(view),
    )
    return {row["id"] for row in rows}


def record_times(reader: Reader, view: View, before: Instant, limit: int) -> tuple[list[RecordTime], int]:
    """Newest first, one more than the limit, and how many there are in all.

    Commits alone would not do: a group that was restored or upgraded has none for its past.
    """
    [row] = reader.read(
        """UNWIND $groups AS group CALL (group) {
            MATCH (e:Episodic {group_id: group}) USING INDEX e:Episodic(group_id, order) WHERE e.order > ''
            UNWIND [[e.known_from, 'stored'],
                [e.known_to, CASE WHEN e.corrected_by IS NULL THEN 'retracted' ELSE 'corrected' END]] AS event
            RETURN event[0] AS at, event[1] AS what
            UNION ALL
            MATCH (c:Commit {group_id: group}) WHERE c.at_us <= $known AND c.episode_ids IS NOT NULL
            RETURN c.at_us AS at, 'other' AS what
        }
        WITH at, what WHERE at <= $known
        WITH at, count(CASE what WHEN 'stored' THEN 1 END) AS stored,
            count(CASE what WHEN 'corrected' THEN 1 END) AS corrected,
            count(CASE what WHEN 'retracted' THEN 1 END) AS retracted
        ORDER BY at DESC
        RETURN count(*) AS total,
            collect(CASE WHEN at < $before THEN [at, stored, corrected, retracted] END)[..$limit] AS times""",
        before=before,
        limit=limit + 1,
        **scope(view),
    )
    times = [
        RecordTime(at=from_microseconds(at), stored=stored, corrected=corrected, retracted=retracted)
        for at, stored, corrected, retracted in row["times"]
    ]
    return times, row["total"]
