from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Query, Response

from graphsvc.api.examples import GroupName, example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import aliases, groups
from graphsvc.model.episodes import Recorded
from graphsvc.model.fields import validated
from graphsvc.model.queries import OptionalPaging

router = APIRouter(prefix="/v1/groups", tags=["Groups"])
_RESOURCE = {
    "display_name": "Platform team",
    "instructions": "Infrastructure decisions and incidents. No customer data.",
    "access": {"read": 'principal.department == "eng"', "write": 'principal.teams.contains("platform")'},
    "single_valued": ["led_by"],
}


@router.get("", openapi_extra=example())
def list_groups(caller: SignedIn, query: Annotated[OptionalPaging, Query()]) -> groups.GroupList:
    """The groups that you may touch, each with your `actions`."""
    return groups.list_groups(caller, query)


@router.put("/{group}", responses={201: {"model": groups.GroupResource}}, openapi_extra=example(_RESOURCE))
def put_group(
    caller: SignedIn,
    group: Annotated[str, Path(openapi_examples={"new": {"value": "platform"}})],
    response: Response,
    resource: groups.GroupResource | None = None,
) -> groups.GroupResource:
    """Make a group, or replace its resource whole."""
    saved, is_new = groups.put_group(caller, group, resource or groups.GroupResource())
    response.status_code = 201 if is_new else 200
    return saved


@router.patch("/{group}", openapi_extra=example({"display_name": "Sample group"}))
def patch_group(caller: SignedIn, group: GroupName, patch: dict[str, Any]) -> groups.GroupResource:
    """Merge fields into the resource. Null resets one."""
    return groups.patch_group(caller, group, patch)


@router.get("/{group}/instructions", openapi_extra=example())
def get_instructions(caller: SignedIn, group: GroupName) -> groups.GroupResource:
    return groups.get_group(caller, group)


@router.post("/{group}/aliases", status_code=201, openapi_extra=example({"name": "Postgres", "alias": "pg"}))
def add_alias(caller: SignedIn, group: GroupName, alias: aliases.NewAlias) -> aliases.DeclaredAlias:
    """Two spellings, one entity, from now on."""
    return aliases.add_alias(caller, group, alias)


@router.get("/{group}/aliases", openapi_extra=example())
def list_aliases(
    caller: SignedIn, group: GroupName, query: Annotated[aliases.AliasQuery, Query()]
) -> aliases.AliasList:
    return aliases.list_aliases(caller, group, query)


@router.delete("/{group}/aliases", openapi_extra=example(alias="pg"))
def remove_alias(
    caller: SignedIn,
    group: GroupName,
    alias: str | None = None,
    name: str | None = None,
    human_signal: str | None = None,
    body: Annotated[dict[str, Any] | None, Body()] = None,
) -> Recorded:
    """Name the alias in the query, or send the body that declared it."""
    query = {"alias": alias, "name": name, "human_signal": human_signal}
    sent = (body or {}) | {field: value for field, value in query.items() if value is not None}
    return aliases.remove_alias(caller, group, validated(aliases.AliasRemoval, sent))
