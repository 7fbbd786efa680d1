"""What a backup holds besides the groups' exports: the keys and the trail, each record as it is stored."""

from collections.abc import Iterator

from graphsvc.model.order import sortable
from graphsvc.model.times import Instant
from graphsvc.store.database import Database, Reader, Row


def online_group_ids(reader: Reader) -> list[str]:
    rows = reader.read(
        """MATCH (g:Group) WHERE g.hidden IS NULL AND g.created_us IS NOT NULL
        RETURN g.group_id AS id ORDER BY id"""
    )
    return [row["id"] for row in rows]


def latest_record_time(reader: Reader) -> Instant:
    [row] = reader.read("MATCH (g:Group) RETURN coalesce(max(g.clock_us), 0) AS at")
    return int(row["at"])


def key_records(database: Database) -> Iterator[Row]:
    return (row["record"] for row in database.stream("MATCH (k:Key) RETURN properties(k) AS record"))


def event_records(database: Database, group_id: str, before: Instant) -> Iterator[Row]:
    query = "MATCH (e:Event {group_id: $group}) WHERE e.order < $before RETURN properties(e) AS record"
    return (row["record"] for row in database.stream(query, group=group_id, before=sortable(before)))


def restore_keys(database: Database, records: list[Row]) -> None:
    with database.transaction() as transaction:
        transaction.write("UNWIND $rows AS row MERGE (k:Key {hash: row.hash}) SET k = row", rows=records)


def restore_events(database: Database, records: list[Row]) -> None:
    with database.transaction() as transaction:
        transaction.write(
            "UNWIND $rows AS row MERGE (e:Event {group_id: row.group_id, order: row.order}) SET e = row",
            rows=records,
        )


def is_in_use(reader: Reader) -> bool:
    [row] = reader.read("RETURN EXISTS { (:Group) } OR EXISTS { (:Key) } AS is_used")
    return bool(row["is_used"])


def unfinished_restore(reader: Reader) -> str | None:
    """The id of the backup that this database holds only a part of."""
    rows = reader.read("MATCH (s:Graphsvc {id: 1}) RETURN s.restoring AS backup")
    return rows[0]["backup"] if rows else None


def note_restore(database: Database, backup_id: str | None) -> None:
    with database.transaction() as transaction:
        transaction.write("MATCH (s:Graphsvc {id: 1}) SET s.restoring = $id", id=backup_id)
