"""What one process needs in order to serve: the database, the models and a clock."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from threading import Event

from threadpoolctl import threadpool_limits

from graphsvc.access.tokens import IdentityProvider
from graphsvc.contract.settings import Settings
from graphsvc.core.directory import Directory
from graphsvc.core.record_times import RecordTimes
from graphsvc.index.library import Library
from graphsvc.language.extraction.local import LocalExtractor
from graphsvc.language.models.embeddings import Embedder
from graphsvc.language.models.llm import load_model
from graphsvc.language.models.on_demand import RerankerOnDemand
from graphsvc.language.models.parser import load_parser
from graphsvc.model.times import EARLIEST, Instant, to_microseconds
from graphsvc.store.database import Database
from graphsvc.store.feed import StoreFeed


class Clock:
    """Never reads earlier than a record time that it has seen, so a writer finds its own writes."""

    def __init__(self, read: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._read = read
        self._latest = EARLIEST

    def now(self) -> Instant:
        return max(to_microseconds(self._read()), self._latest)

    def saw(self, record_time: Instant) -> None:
        self._latest = max(self._latest, record_time)


@dataclass
class Memory:
    settings: Settings
    database: Database
    embedder: Embedder
    extractor: LocalExtractor
    admin_key: str = field(repr=False)
    clock: Clock = field(default_factory=Clock)

    def __post_init__(self) -> None:
        self.reranker = RerankerOnDemand(self.settings.reranker_model, self.settings.cache_dir)
        self.directory = Directory(self.database)
        self.record_times = RecordTimes()
        folder, most_bytes = self.settings.data_dir / "index", self.settings.index_memory_mb * 2**20
        self.index = Library(StoreFeed(self.database), folder, most_bytes)
        self.llm = load_model(self.settings)
        self.identity_provider = _identity_provider(self.settings)
        self.jobs_queued = Event()  # wakes this process's workers; others find the jobs by polling


def _identity_provider(settings: Settings) -> IdentityProvider | None:
    if settings.oidc_issuer and settings.oidc_audience:
        return IdentityProvider(settings.oidc_issuer, settings.oidc_audience, settings.oidc_jwks_url)
    return None


def load_memory(settings: Settings, database: Database, admin_key: str) -> Memory:
    """Loads the models, which needs no database yet."""
    # After each small product of matrices, NumPy's other threads would spin on the cores that Neo4j needs.
    threadpool_limits(1, "blas")
    extractor = LocalExtractor(load_parser(settings.parser_model, settings.cache_dir))
    embedder = Embedder(settings.embedding_model, settings.cache_dir)
    return Memory(settings, database, embedder, extractor, admin_key)
