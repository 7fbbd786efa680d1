"""API keys, and what the service makes of the one in use."""

from datetime import datetime
from typing import Any

from graphsvc.client.feature import Feature
from graphsvc.client.records import Record
from graphsvc.client.transport import route


class Key(Record):
    id: str
    principal: str
    attributes: dict[str, Any]
    admin: bool
    attest: bool
    created_at: datetime


class IssuedKey(Key):
    key: str

    def __repr__(self) -> str:
        return f"IssuedKey(id={self.id!r})"


class GroupStatus(Record):
    group_id: str
    kind: str
    actions: list[str]
    episodes: int
    facts: int


class Status(Record):
    version: str
    principal: str
    admin: bool
    attributes: dict[str, Any]
    extractor: str
    groups: list[GroupStatus]
    problems: list[str]


class Keys(Feature):
    def status(self) -> Status:
        return Status(self._http.get(route("status")))

    def keys(self) -> list[Key]:
        return list(map(Key, self._http.get(route("keys"))["keys"]))

    def create_key(
        self,
        principal: str,
        attributes: dict[str, Any] | None = None,
        *,
        admin: bool = False,
        attest: bool = True,
    ) -> IssuedKey:
        """Issue a key. Its secret, `key`, is in this reply and never again."""
        body = {"principal": principal, "attributes": attributes or {}, "admin": admin, "attest": attest}
        return IssuedKey(self._http.request("POST", route("keys"), body=body))

    def revoke_key(self, id: str) -> None:
        self._http.request("DELETE", route("keys", id))
