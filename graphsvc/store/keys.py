"""API keys, of which only a hash is kept."""

import json
from dataclasses import dataclass
from typing import Any

from graphsvc.model.times import Instant
from graphsvc.store.database import Reader, Row, Transaction


@dataclass(frozen=True)
class StoredKey:
    id: str
    principal: str
    attributes: dict[str, Any]
    admin: bool
    attest: bool
    created: Instant


def _to_key(row: Row) -> StoredKey:
    attributes = json.loads(row["attributes"])
    return StoredKey(
        row["uuid"], row["principal"], attributes, row["admin"], row["attest"], row["created_us"]
    )


def save_key(transaction: Transaction, key: StoredKey, key_hash: str) -> None:
    transaction.write(
        """CREATE (:Key {uuid: $key.id, hash: $hash, principal: $key.principal, attributes: $key.attributes,
            admin: $key.admin, attest: $key.attest, created_us: $key.created})""",
        key=vars(key) | {"attributes": json.dumps(key.attributes)},
        hash=key_hash,
    )


def delete_key(transaction: Transaction, key_id: str) -> bool:
    return bool(transaction.write("MATCH (k:Key {uuid: $id}) DELETE k RETURN 1 AS deleted", id=key_id))


def key_and_version(reader: Reader, key_hash: str) -> tuple[StoredKey | None, int]:
    """The one query that every request starts with: its key, and whether any group has changed."""
    [row] = reader.read(
        """MATCH (s:Graphsvc {id: 1}) OPTIONAL MATCH (k:Key {hash: $hash})
        RETURN properties(k) AS key, s.version AS version""",
        hash=key_hash,
    )
    return (_to_key(row["key"]) if row["key"] else None), row["version"]


def list_keys(reader: Reader, principal: str | None = None) -> list[StoredKey]:
    rows = reader.read(
        """MATCH (k:Key) WHERE $principal IS NULL OR k.principal = $principal
        RETURN properties(k) AS key ORDER BY k.created_us, k.uuid""",
        principal=principal,
    )
    return [_to_key(row["key"]) for row in rows]
