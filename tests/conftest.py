import gc
import os
from contextlib import closing
from dataclasses import replace

import pytest

from graphsvc.embedded import home
from graphsvc.memory.service import Clock, load_memory
from graphsvc.settings import Settings
from graphsvc.store.database import Database
from tests.harness import ADMIN_KEY, NO_SIMILARITY, MovableTime, User, serving
from tests.neo4j_server import neo4j_server

# The tests' servers live too briefly to repay the optimising compiler and a concurrent collector.
os.environ.setdefault(
    "_JAVA_OPTIONS",
    "-XX:TieredStopAtLevel=1 -Xms700m -Xmn400m -XX:MetaspaceSize=400m -XX:-UseG1GC -XX:+UseSerialGC "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)
# Their tiny databases keep doubling, and Neo4j would spend most of its time on planning every query again.
home.CONFIGURATION += "dbms.cypher.min_replan_interval=1h\n"
# Python would keep scanning the libraries and the models for garbage.
gc.set_threshold(50_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two lanes. Tests that send the same queries keep to one, since each lane's Neo4j must plan them."""
    sharing = {item.path for item in items if "neo4j" in item.fixturenames}
    sharing -= {path for path in sharing if path.parent.name == "analyst"}
    for item in items:
        item.add_marker(pytest.mark.xdist_group("shared" if item.path in sharing else "apart"))


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    """Has `uri`, `user` and `password`."""
    with neo4j_server(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture(scope="session")
def memory(neo4j, tmp_path_factory):
    """The service's parts. `dataclasses.replace(memory, ...)` with `serving` makes a second service."""
    settings = Settings(_env_file=None, data_dir=tmp_path_factory.mktemp("data"))
    with closing(Database(neo4j.uri, neo4j.user, neo4j.password)) as database:
        memory = load_memory(settings, database, ADMIN_KEY)
        memory.open()
        yield memory


@pytest.fixture(scope="session")
def url(memory):
    with serving(memory) as url:
        yield url


@pytest.fixture(scope="session")
def admin(url):
    """The owner. Every test shares this principal's personal group, so use `user` for that."""
    with User(url, ADMIN_KEY, "owner") as admin:
        yield admin


@pytest.fixture
def user(admin):
    """A new principal with no attributes."""
    with admin.issue() as user:
        yield user


@pytest.fixture
def group(admin):
    """A new shared group in which neither gate holds a write for its type or its meaning."""
    return admin.make_group(auto_write=["*"], dedup=NO_SIMILARITY)


@pytest.fixture
def later(memory):
    """The admin of a second service, whose clock `later.time.ahead = timedelta(...)` moves forward."""
    time = MovableTime()
    with serving(replace(memory, clock=Clock(time))) as url, User(url, ADMIN_KEY, "owner") as admin:
        admin.time = time
        yield admin
