"""The files in cypher/queries/. Their first comment describes them, and the next ones their parameters:

// $name: a parameter that must be given
// $limit = 20: one with a default, in JSON
"""

import json
import re
from typing import Any

from graphsvc.model.episodes import Reply

_PARAMETER = re.compile(r"^// \$(?P<name>\w+)(?: = (?P<default>.+?))?: (?P<description>.+)$", re.MULTILINE)
# A request's own times fill these.
TIMES = ("as_of", "known_at")


class QueryParameter(Reply):
    name: str
    description: str
    required: bool
    default: Any = None


class LibraryQuery(Reply):
    name: str
    description: str
    parameters: list[QueryParameter]
    query: str


def library_query(name: str, text: str) -> LibraryQuery:
    parameters = [
        QueryParameter(
            name=found["name"],
            description=found["description"],
            required=not found["default"] and found["name"] not in TIMES,
            default=json.loads(found["default"] or "null"),
        )
        for found in _PARAMETER.finditer(text)
    ]
    description = text.partition("\n")[0].removeprefix("// ")
    return LibraryQuery(name=name, description=description, parameters=parameters, query=text)
