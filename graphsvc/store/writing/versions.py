"""Looking up what a write names, and how it sits in its chain and its source."""

from collections.abc import Iterable
from typing import NamedTuple

from graphsvc.access.views import View
from graphsvc.model.ends import End
from graphsvc.model.times import EARLIEST, OPEN, Instant
from graphsvc.model.versions import FactVersion, Line, Place, Version, root_chain
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader, Row
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.namesakes import bearers_keys
from graphsvc.store.visibility import scope
from graphsvc.store.writing.spans import end_of, first_change_of

_VERSION = f"""e {{.uuid, .chain, .original_id, .turn, .change_of, .line_digests, .line_name, .imported,
    .from_us, .order, .known_from, .known_to, .corrected_by, .old_id, .author, .attested_by, .name, .type,
    .facet, .source_id, .promoted_by, end: {end_of("e")}}} AS version"""
_FACT = """f.uuid AS id, f.episodes[0] AS episode_id, f.written_subject AS subject, f.name AS predicate,
    f.written_object AS object, f.from_us AS start, f.chain AS chain,
    startNode(f).external_key AS subject_key, endNode(f).external_key AS object_key"""


def _to_version(row: Row) -> Version:
    e = row["version"]
    return Version(
        id=e["uuid"],
        place=Place(e["chain"], e["original_id"], e["turn"], e["change_of"]),
        line=Line(tuple(e["line_digests"]), e["line_name"], e["imported"]),
        start=e["from_us"],
        order=e["order"],
        end=End(*e["end"]),
        recorded=e["known_from"],
        withdrawn=None if e["known_to"] == OPEN else e["known_to"],
        corrected_by=e["corrected_by"],
        old_id=e["old_id"],
        author=e["author"],
        attested=e["attested_by"] is not None,
        name=e["name"] or None,
        type=e["type"],
        facet=e["facet"],
        source_id=e["source_id"],
        promoted_by=e["promoted_by"],
    )


def group_of_item(reader: Reader, view: View, item_id: str) -> str | None:
    """The stored id of the group that holds an episode or a fact."""
    rows = reader.read(
        """CALL () {
            MATCH (x:Episodic {uuid: $id}) USING INDEX x:Episodic(uuid) RETURN x.group_id AS group
          UNION
            MATCH ()-[x:RELATES_TO {uuid: $id}]->() USING INDEX x:RELATES_TO(uuid) RETURN x.group_id AS group
        }
        WITH group WHERE group IN $groups RETURN group ORDER BY group LIMIT 1""",
        id=item_id,
        **scope(view),
    )
    return rows[0]["group"] if rows else None


def versions_by_id(reader: Reader, view: View, ids: Iterable[str]) -> dict[str, Version]:
    rows = reader.read(
        f"""UNWIND $ids AS id MATCH (e:Episodic {{uuid: id}}) USING INDEX e:Episodic(uuid)
        WHERE e.group_id IN $groups RETURN {_VERSION}""",
        ids=list(ids),
        **scope(view),
    )
    return {version.id: version for version in map(_to_version, rows)}


def versions_in_sources(reader: Reader, view: View, source_ids: Iterable[str]) -> list[Version]:
    """Every version, oldest record first."""
    rows = reader.read(
        f"""UNWIND $keys AS key
        MATCH (e:Episodic {{source_key: key}}) USING INDEX e:Episodic(source_key, order) WHERE e.order > ''
        RETURN {_VERSION} ORDER BY e.known_from, e.order""",
        keys=[keys.exact_key(group.id, source_id) for source_id in source_ids for group in view.groups],
    )
    return [_to_version(row) for row in rows]


def versions_in_chain(tx: GroupTransaction, chain: str, ending_from: Instant = EARLIEST) -> list[Version]:
    """In the chain's order."""
    rows = tx.read(
        f"""MATCH (e:Episodic {{chain: $chain}}) USING INDEX e:Episodic(chain, to_us)
        WHERE e.to_us >= $since AND e.group_id = $group RETURN {_VERSION} ORDER BY e.order""",
        chain=chain,
        since=ending_from,
    )
    return [_to_version(row) for row in rows]


def versions_in_history(tx: GroupTransaction, chain: str) -> list[Version]:
    """Every version in a chain and in the chains of changes to its facts, oldest record first."""
    rows = tx.read(
        f"""MATCH (e:Episodic) USING INDEX e:Episodic(chain, to_us)
        WHERE e.chain STARTS WITH $root AND e.to_us <= {OPEN} AND e.group_id = $group
        RETURN {_VERSION} ORDER BY e.known_from, e.order""",
        root=root_chain(chain),
    )
    return [_to_version(row) for row in rows]


def versions_in_chains(reader: Reader, view: View, chains: Iterable[str]) -> list[Version]:
    """Every version, oldest record first."""
    rows = reader.read(
        f"""UNWIND $chains AS chain MATCH (e:Episodic {{chain: chain}}) USING INDEX e:Episodic(chain, to_us)
        WHERE e.to_us <= {OPEN} AND e.group_id IN $groups RETURN {_VERSION} ORDER BY e.known_from""",
        chains=list(chains),
        **scope(view),
    )
    return [_to_version(row) for row in rows]


def facts_by_chain(tx: GroupTransaction, chains: Iterable[str]) -> dict[str, str]:
    """The id of the standing fact that each of these chains changes."""
    rows = tx.read(
        f"""UNWIND $chains AS chain
        MATCH ()-[f:RELATES_TO {{chain: chain}}]->() USING INDEX f:RELATES_TO(chain)
        WHERE f.group_id = $group AND f.known_to = {OPEN} RETURN chain, f.uuid AS id""",
        chains=list(chains),
    )
    return {row["chain"]: row["id"] for row in rows}


class Twin(NamedTuple):
    version: Version
    first_fact_cut: Instant  # the earliest end that another episode gave one of its facts


def twins(reader: Reader, view: View, wanted: list[tuple[str, Instant]]) -> list[list[Twin]]:
    """For each digest and instant, one group's episodes with that digest that do not end earlier."""
    [group] = view.groups
    rows = reader.read(
        f"""UNWIND range(0, size($wanted) - 1) AS position
        MATCH (e:Episodic {{digest_key: $wanted[position][0]}}) USING INDEX e:Episodic(digest_key, to_us)
        WHERE e.to_us >= $wanted[position][1]
        RETURN position, {_VERSION}, COLLECT {{
            UNWIND e.entity_edges AS id
            MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
            WHERE f.group_id = e.group_id AND f.known_to = {OPEN} AND NOT f.end_causes[-1] IN ['', e.uuid]
            RETURN f.to_us
        }} AS cuts""",
        wanted=[[keys.exact_key(group.id, digest), instant] for digest, instant in wanted],
    )
    found: list[list[Twin]] = [[] for _ in wanted]
    for row in rows:
        found[row["position"]].append(Twin(_to_version(row), min(row["cuts"], default=OPEN)))
    return found


def fact_version(tx: GroupTransaction, fact_id: str) -> tuple[FactVersion, Instant] | None:
    """A fact, standing or not, and when its first change starts."""
    rows = tx.read(
        f"""MATCH ()-[f:RELATES_TO {{uuid: $id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND coalesce(f.moved, f.replaced) IS NULL
        RETURN {_FACT}, {first_change_of("f")} AS change""",
        id=fact_id,
    )
    if not rows:
        return None
    change = rows[0].pop("change")
    return FactVersion(**rows[0]), change[0] if change else OPEN


def fact_versions_of(tx: GroupTransaction, episode_id: str) -> list[FactVersion]:
    rows = tx.read(
        f"""MATCH (e:Episodic {{uuid: $id}}) USING INDEX e:Episodic(uuid) WHERE e.group_id = $group
        UNWIND e.entity_edges AS id MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND coalesce(f.moved, f.replaced) IS NULL
        RETURN {_FACT} ORDER BY f.order""",
        id=episode_id,
    )
    return [FactVersion(**row) for row in rows]


def facts_changed_alone(reader: Reader, view: View, episode_ids: Iterable[str]) -> list[FactVersion]:
    rows = reader.read(
        f"""UNWIND $ids AS episode MATCH (e:Episodic {{uuid: episode}}) USING INDEX e:Episodic(uuid)
        UNWIND e.entity_edges AS id MATCH ()-[f:RELATES_TO {{uuid: id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id IN $groups AND f.chain IS NOT NULL AND coalesce(f.moved, f.replaced) IS NULL
        RETURN {_FACT}""",
        ids=list(episode_ids),
        **scope(view),
    )
    return [FactVersion(**row) for row in rows]


def fact_versions_at(tx: GroupTransaction, entity_name: str) -> list[FactVersion]:
    """The standing facts on the entities of one name."""
    rows = tx.read(
        f"""UNWIND $keys AS key MATCH (:Entity {{key: key}})-[f:RELATES_TO {{known_to: {OPEN}}}]-()
        WITH DISTINCT f RETURN {_FACT}""",
        keys=bearers_keys(tx.transaction, tx.group, [entity_name])[entity_name],
    )
    return [FactVersion(**row) for row in rows]


def start_of_changed_fact(tx: GroupTransaction, chain: str) -> Instant:
    [row] = tx.read(
        f"""MATCH ()-[f:RELATES_TO {{chain: $chain}}]->() USING INDEX f:RELATES_TO(chain)
        WHERE f.group_id = $group AND f.known_to = {OPEN} RETURN min(f.from_us) AS start""",
        chain=chain,
    )
    return EARLIEST if row["start"] is None else int(row["start"])


def open_fact_chain(tx: GroupTransaction, fact: FactVersion) -> None:
    tx.write(
        f"""MATCH ()-[f:RELATES_TO {{uuid: $id}}]->() USING INDEX f:RELATES_TO(uuid)
        WHERE f.group_id = $group AND f.known_to = {OPEN} SET f.chain = $chain""",
        id=fact.id,
        chain=fact.chain,
    )


def join_chains(tx: GroupTransaction, chain: str, into: str) -> None:
    """The former chain is kept for an export that is being read at an earlier record time."""
    tx.write(
        f"""MATCH (e:Episodic {{chain: $chain}}) USING INDEX e:Episodic(chain, to_us)
        WHERE e.to_us <= {OPEN} AND e.group_id = $group
        SET e.chain = $into, e.former_chains = coalesce(e.former_chains, []) + $chain,
            e.former_chains_until = coalesce(e.former_chains_until, []) + $at""",
        chain=chain,
        into=into,
    )
