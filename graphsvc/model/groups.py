"""A group: its instruction resource, and what the service records about it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from graphsvc.model import limits
from graphsvc.model.aliases import Alias, Aliases
from graphsvc.model.capture import CaptureSettings
from graphsvc.model.fields import Body, Content, Items, Name, Term
from graphsvc.model.names import digest, term_key
from graphsvc.model.thresholds import Thresholds
from graphsvc.model.times import Instant

PERSONAL = "personal"
Kind = Literal["shared", "personal", "scratch"]
Permission = Literal["read", "write", "attest", "review", "admin"]
PERMISSIONS: tuple[Permission, ...] = ("read", "write", "attest", "review", "admin")

_STORED_PERSONAL = re.compile(r"personal_[0-9a-f]{32}")
_Rule = Annotated[str, Field(max_length=limits.RULE_CHARACTERS)]


def personal_group_id(principal_id: str) -> str:
    """The id under which one principal's `personal` group is stored."""
    return f"personal_{digest(principal_id)[:32]}"


def public_group_id(stored_id: str) -> str:
    return PERSONAL if _STORED_PERSONAL.fullmatch(stored_id) else stored_id


def kind_of(group_id: str) -> Kind:
    if public_group_id(group_id) == PERSONAL:
        return "personal"
    return "scratch" if group_id.startswith("scratch-") else "shared"


class AccessRules(Body):
    """One Cedar expression for each action."""

    read: _Rule | None = None
    write: _Rule | None = None
    attest: _Rule | None = None
    review: _Rule | None = None
    admin: _Rule | None = None


class Resource(Body):
    """What belongs in a group, and who may touch it."""

    # Short enough for `add_memory_to_<alias>` to be a valid tool name.
    alias: Annotated[str, Field(pattern=r"^[a-zA-Z0-9_-]+$", max_length=48)] | None = None
    display_name: Name | None = None
    instructions: Content | Literal[""] | None = None
    access: AccessRules = AccessRules()
    auto_write: Items[Term] | None = Field(None, description="Types stored with no human signal, or `*`.")
    single_valued: Items[Term] = Field(default_factory=list)
    predicates: Items[Term] | None = Field(None, description="When set, the only predicates accepted.")
    dedup: Thresholds = Thresholds()
    capture: CaptureSettings = CaptureSettings()


@dataclass(frozen=True)
class Group:
    id: str  # as stored; callers see `public_id`
    resource: Resource
    owner: str | None
    created: Instant | None = None  # None for a personal group that is not used yet
    saved: Instant | None = None
    version: int = 0  # rises when the resource or the aliases change
    recorded_aliases: tuple[Alias, ...] = ()

    @property
    def public_id(self) -> str:
        return public_group_id(self.id)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.id)

    @cached_property
    def aliases(self) -> Aliases:
        return Aliases(self.recorded_aliases)

    @cached_property
    def single_valued(self) -> frozenset[str]:
        return frozenset(map(term_key, self.resource.single_valued))

    @property
    def auto_write(self) -> list[str]:
        if self.resource.auto_write is not None:
            return self.resource.auto_write
        return ["insight", "incident"] if self.kind == "shared" else ["*"]

    def stores_at_once(self, episode_type: str | None) -> bool:
        trusted = set(map(term_key, self.auto_write))
        return "*" in trusted or (episode_type is not None and term_key(episode_type) in trusted)

    def accepts(self, predicate: str) -> bool:
        schema = self.resource.predicates
        return schema is None or term_key(predicate) in map(term_key, schema)
