"""`Client`, put together from one class for each feature."""

import logging
from collections.abc import Callable
from typing import Self

from graphsvc.client.audit import Auditing
from graphsvc.client.capture import Capture
from graphsvc.client.checking import Checking
from graphsvc.client.cypher import Cypher
from graphsvc.client.exports import Exports
from graphsvc.client.extraction import Extraction
from graphsvc.client.graph import Graph
from graphsvc.client.groups import Groups
from graphsvc.client.importing import Importing
from graphsvc.client.keys import Keys
from graphsvc.client.knowledge import Knowledge
from graphsvc.client.promotion import Promoting
from graphsvc.client.reading import Reading
from graphsvc.client.reviews import Reviews
from graphsvc.client.trail import Trail
from graphsvc.client.transport import Transport
from graphsvc.client.writing import Writing

_log = logging.getLogger("graphsvc.client")


class Client(
    Auditing,
    Capture,
    Checking,
    Cypher,
    Exports,
    Extraction,
    Graph,
    Groups,
    Importing,
    Keys,
    Knowledge,
    Promoting,
    Reading,
    Reviews,
    Trail,
    Writing,
):
    """A client of one graphsvc, which threads may share.

    `url` and `key` default to GRAPHSVC_URL and GRAPHSVC_KEY, and then to the service that this user
    is running. Writes go to `group` unless they name another; reads cover every readable group.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        group: str = "personal",
        timeout: float = 60,
        retries: int = 3,
        on_warning: Callable[[str], object] = _log.warning,
    ) -> None:
        self.group = group
        self._http = Transport(url, key, timeout, retries, on_warning)

    @property
    def url(self) -> str:
        return self._http.endpoint.url

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
