"""Every error leaves as an RFC 9457 problem document."""

import errno
import sqlite3
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from graphsvc.contract.errors import DiskFull, Invalid, NotFound, Operation, OverLimit, Refusal
from graphsvc.contract.fields import refusal_for
from graphsvc.contract.problems import Conflict, Problem
from graphsvc.doors.http.log_fields import note
from graphsvc.doors.http.mcp_access import sign_in_challenge
from graphsvc.model import limits

_MEDIA_TYPE = "application/problem+json"
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "2"}}
# Python 3.13 renamed these, and a reply must not depend on the interpreter.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
_ROUTES: dict[Operation, str] = {
    "list_groups": "GET /v1/groups lists yours.",
    "list_keys": "GET /v1/keys lists their ids.",
    "list_reviews": "GET /v1/reviews lists those that are.",
    "list_conflicts": "GET /v1/reviews lists those that wait.",
    "list_knowledge": "GET /api/v1/pa/knowledge lists yours.",
    "settle_review": "Settle it: POST /v1/reviews/{review[id]} with decision keep, replace or both.",
    "search": "Use POST /v1/search.",
}

_Responses = dict[int | str, dict[str, Any]]
DOCUMENTED: _Responses = {
    "4XX": {"model": Problem, "description": "Refused; `code` says why."},
    503: {"model": Problem, "description": "Neo4j is away, or the group is busy; try again."},
}
CONFLICTS: _Responses = {409: {"model": Conflict, "description": "It clashes with what is stored."}}


def label_problems(document: dict[str, Any]) -> None:
    """FastAPI publishes a route's refusals under the media type of its successes."""
    for operations in document["paths"].values():
        for operation in operations.values():
            for status, response in operation["responses"].items():
                if status >= "400":
                    [content] = response["content"].values()
                    response["content"] = {_MEDIA_TYPE: content}


def problem_response(refusal: Refusal) -> JSONResponse:
    problem = refusal.problem()
    if refusal.see:
        route = _ROUTES[refusal.see].format_map(problem)
        problem |= {"detail": f"{refusal.detail} {route}", "see": refusal.see, "cause": refusal.detail}
    return _response(refusal.status, problem, _HEADERS.get(refusal.status))


def failure_response(request_id: str) -> JSONResponse:
    detail = f"The service failed. Its log has the cause, under the request id {request_id}."
    return _response(500, {"code": "internal", "detail": detail})


def _response(status: int, fields: dict[str, Any], headers: Mapping[str, str] | None = None) -> JSONResponse:
    note(code=fields["code"])
    # A detail can repeat a caller's text, which need not be valid Unicode.
    fields["detail"] = fields["detail"].encode(errors="replace").decode()
    problem = Problem(title=_TITLES.get(status, HTTPStatus(status).phrase), status=status, **fields)
    return JSONResponse(problem.model_dump(mode="json"), status, headers, _MEDIA_TYPE)


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> JSONResponse:
        response = problem_response(refusal)
        if refusal.status == HTTPStatus.UNAUTHORIZED:
            response.headers["WWW-Authenticate"] = sign_in_challenge(request)
        return response

    @app.exception_handler(OSError)
    @app.exception_handler(sqlite3.OperationalError)
    async def out_of_room(_: Request, error: Exception) -> JSONResponse:
        is_full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        if not is_full and getattr(error, "errno", None) not in (errno.ENOSPC, errno.EDQUOT):
            raise error
        return problem_response(
            DiskFull("The disk of the service's temporary folder is full. Free some space.")
        )

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            cause = f"{first['ctx']['error']} at character {first['loc'][-1]}"
            return problem_response(Invalid(f"The body is not JSON: {cause}."))
        return problem_response(refusal_for({**e, "loc": e["loc"][1:] or e["loc"]} for e in error.errors()))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        # FastAPI wraps whatever reading a body raises.
        match error.__cause__:
            case Refusal() as refusal:
                return problem_response(refusal)
            case RecursionError():
                return problem_response(OverLimit(f"JSON may nest {limits.NESTING_DEPTH} levels deep."))
            case ValueError():
                return problem_response(Invalid("The body is not JSON in UTF-8."))
        if error.status_code == HTTPStatus.NOT_FOUND:
            return problem_response(NotFound("No such route. /docs lists them."))
        code = HTTPStatus(error.status_code).name.lower()
        return _response(error.status_code, {"code": code, "detail": error.detail}, error.headers)
