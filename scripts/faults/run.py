"""One run: load, kills and recoveries, then the verdict."""

import os
import random
import signal
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

from graphsvc.runtime.embedded import EmbeddedNeo4j
from graphsvc.store.database import Database
from scripts.faults.bulk import Bulk
from scripts.faults.load import GROUP, PATH, RESOURCE, Load, Reader, Writer
from scripts.faults.outcome import Outcome
from scripts.faults.processes import Api, running_apis, wait_for
from scripts.faults.verdict import fetch, judge, race
from tests.stand_in_llm import stand_in_llm

_WRITERS, _READERS = 4, 2


def run_faults(
    neo4j: EmbeddedNeo4j,
    folder: Path,
    *,
    kills: int,
    seed: int,
    bulk_every: int = 4,
    neo4j_every: int = 3,
    tell: Callable[[str], object] = print,
) -> Outcome:
    """Kills both API processes and Neo4j, in turn. `neo4j` must be empty."""
    outcome, chance = Outcome(), random.Random(seed)
    with (
        stand_in_llm() as llm,
        running_apis(folder, neo4j, llm.environment, outcome) as apis,
        closing(Database(neo4j.uri, neo4j.user, neo4j.password)) as database,
    ):
        llm.delay = 0.2  # so that each kill catches jobs in flight
        race(apis, outcome)
        fetch(apis[0], "PUT", PATH, json=RESOURCE)
        load, bulk = Load(apis, llm, outcome), Bulk(apis[0], database, outcome)
        turns = cycle(apis)

        def kill(victim: Api | None) -> None:
            load.is_recovering = True
            if victim:
                _kill_api(victim, outcome)
            else:
                _kill_neo4j(neo4j, apis, outcome)
            load.is_recovering = False

        with ThreadPoolExecutor(_WRITERS + _READERS) as pool:
            users = [pool.submit(Writer(load, number, seed).run) for number in range(_WRITERS)]
            users += [pool.submit(Reader(load, number, seed).run) for number in range(_READERS)]
            try:
                for number in range(1, kills + 1):
                    victim = next(turns) if number % neo4j_every else None
                    _let_them_work(load, users, chance.randrange(8, 20))
                    tell(f"Kill {number} of {kills}: {victim.name if victim else 'Neo4j'}")
                    if number % bulk_every:
                        kill(victim)
                    else:
                        bulk.interrupt(victim or apis[0], partial(kill, victim))
                _let_them_work(load, users, 20)
            finally:
                load.stopping.set()
        for user in users:
            user.result()
        judge(load)
    return outcome


def _let_them_work(load: Load, users: list[Future[None]], writes: int) -> None:
    target = len(load.record_times) + writes
    wait_for(lambda: len(load.record_times) >= target or any(u.done() for u in users), "writes to go on")


def _kill_api(api: Api, outcome: Outcome) -> None:
    """This script starts it again, as a supervisor would."""
    api.kill()
    killed = time.monotonic()
    api.start()
    wait_for(api.is_ready, f"{api.name} to come back")
    outcome.took("kills of an API process, until it is ready", time.monotonic() - killed)


def _kill_neo4j(neo4j: EmbeddedNeo4j, apis: list[Api], outcome: Outcome) -> None:
    """The embedded server's own supervisor starts it again, and nothing touches the API processes."""
    pid = neo4j.pid
    os.kill(pid, signal.SIGKILL)
    killed = time.monotonic()
    wait_for(lambda: neo4j.pid != pid, "Neo4j to be started again")
    for api in apis:
        for path in ("/readyz", f"/v1/facts?group={GROUP}"):
            outcome.require(api.send("GET", path) is None, f"GET {path} was answered without Neo4j.")
        outcome.require(api.send("GET", "/healthz"), f"{api.name} was not alive without Neo4j.")
    wait_for(lambda: all(api.is_ready() for api in apis), "the service to recover")
    outcome.took("kills of Neo4j, until both are ready", time.monotonic() - killed)
