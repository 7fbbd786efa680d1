"""Issuing, listing and revoking API keys."""

from datetime import datetime
from typing import Any

from pydantic import Field, field_validator

from graphsvc.access.principals import key_hash, new_key
from graphsvc.access.rules import is_attribute_value
from graphsvc.memory.caller import Caller
from graphsvc.memory.paging import part_of
from graphsvc.memory.rereading import rereads
from graphsvc.model.episodes import Recorded, Reply
from graphsvc.model.errors import NotFound
from graphsvc.model.fields import Body, Name, SmallObject
from graphsvc.model.order import sortable
from graphsvc.model.queries import OptionalPaging
from graphsvc.model.times import from_microseconds
from graphsvc.model.versions import new_id
from graphsvc.store import keys as stored
from graphsvc.store.trail import SERVICE, record_event


class NewKey(Body):
    principal: Name
    attributes: SmallObject = Field(default_factory=dict, description="What groups' rules can ask about.")
    admin: bool = False
    attest: bool = True

    @field_validator("attributes")
    @classmethod
    def _cedar_can_hold(cls, attributes: dict[str, Any]) -> dict[str, Any]:
        if not is_attribute_value(attributes):
            raise ValueError(
                "values are text, whole numbers, booleans, lists or objects; no name starts with __"
            )
        return attributes


class Key(Reply):
    id: str
    principal: str
    attributes: dict[str, Any]
    admin: bool
    attest: bool
    created_at: datetime


class IssuedKey(Key):
    key: str = Field(description="Shown this once.")


class KeyList(Reply):
    keys: list[Key]
    next_cursor: str | None


def issue_key(caller: Caller, new: NewKey) -> IssuedKey:
    caller.require_admin("issue keys")
    key, secret = stored.StoredKey(new_id(), **dict(new), created=caller.memory.clock.now()), new_key()
    with caller.database.transaction() as transaction:
        stored.save_key(transaction, key, key_hash(secret))
        record_event(
            transaction, SERVICE, key.created, caller.principal.id, "key_issued", key.id, **key.grant
        )
    return IssuedKey(**dict(_present(key)), key=secret)


@rereads
def list_keys(caller: Caller, query: OptionalPaging) -> KeyList:
    caller.require_admin("list keys")
    keys = {sortable(key.created) + key.id: key for key in stored.list_keys(caller.database)}
    page, cursor = part_of(keys, query)
    return KeyList(keys=list(map(_present, page)), next_cursor=cursor)


def revoke_key(caller: Caller, key_id: str) -> Recorded:
    caller.require_admin("revoke keys")
    at = caller.memory.clock.now()
    with caller.database.transaction() as transaction:
        if not (key := stored.delete_key(transaction, key_id)):
            raise NotFound("No such key. GET /v1/keys lists their ids.")
        record_event(transaction, SERVICE, at, caller.principal.id, "key_revoked", key_id, **key.grant)
    return Recorded(recorded_at=from_microseconds(at))


def _present(key: stored.StoredKey) -> Key:
    return Key(**vars(key), created_at=from_microseconds(key.created))
