"""The dependency that turns a request's bearer key into a caller."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from graphsvc.memory.caller import Caller, sign_in

_bearer = HTTPBearer(auto_error=False, description="An API key.")


def _caller(
    request: Request, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    return sign_in(request.app.state.memory, credentials.credentials if credentials else None)


SignedIn = Annotated[Caller, Depends(_caller)]
