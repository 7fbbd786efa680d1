from typing import Annotated

from fastapi import APIRouter, Query

from graphsvc.api.examples import GroupName, example
from graphsvc.api.signing_in import SignedIn
from graphsvc.memory import vocabulary

router = APIRouter(prefix="/v1", tags=["Reading"])


@router.get("/resolve", openapi_extra=example(cue="postgres"))
def resolve(caller: SignedIn, query: Annotated[vocabulary.ResolveQuery, Query()]) -> vocabulary.Resolved:
    """The entity and predicate spellings nearest to a cue. Reuse one rather than add a second."""
    return vocabulary.resolve(caller, query)


@router.post("/groups/{group}/vocabulary", openapi_extra=example({"names": ["POSTGRES", "Oracle"]}))
def get_vocabulary(
    caller: SignedIn, group: GroupName, body: vocabulary.NameList
) -> vocabulary.GroupVocabulary:
    """What an extractor outside the service needs in order to spell as the group does. It writes nothing."""
    return vocabulary.get_vocabulary(caller, group, body)
