"""What a request with an Idempotency-Key did, kept for a day as ids alone."""

from dataclasses import dataclass

from graphsvc.store.groups import GroupTransaction
from graphsvc.store.index_keys import exact_key

_LIFETIME = 24 * 3600 * 10**6


@dataclass(frozen=True)
class Receipt:
    body_digest: str
    status: str
    item_id: str


def find_receipt(tx: GroupTransaction, key: str) -> Receipt | None:
    rows = tx.read(
        """MATCH (i:Idempotency {key: $key}) WHERE i.expires_us > $at
        RETURN i.body_digest AS body_digest, i.status AS status, i.item_id AS item_id""",
        key=exact_key(tx.group.id, key),
    )
    return Receipt(**rows[0]) if rows else None


def save_receipt(tx: GroupTransaction, key: str, receipt: Receipt) -> None:
    # Each receipt clears out a few expired ones, so no sweeper is needed.
    tx.write(
        """MERGE (i:Idempotency {key: $key}) SET i += $receipt, i.group_id = $group, i.expires_us = $expires
        WITH i MATCH (old:Idempotency {group_id: $group}) USING INDEX old:Idempotency(group_id, expires_us)
        WHERE old.expires_us <= $at
        WITH old LIMIT 20 DELETE old""",
        key=exact_key(tx.group.id, key),
        receipt=vars(receipt),
        expires=tx.at + _LIFETIME,
    )
