"""The time and memory that an audit and an overview take, on a group and on one a tenth of its size.

    python -m benchmarks.audit [--facts 1000000]

It starts a service and a Neo4j of its own.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import psutil

from benchmarks.service import service_process
from graphsvc.model.order import order, turn
from graphsvc.model.times import OPEN
from graphsvc.runtime.embedded import running_neo4j
from graphsvc.store.database import Database
from graphsvc.store.index_keys import entity_key

# Ten times the facts would take an all-pairs pass a hundred times as long.
MOST_GROWTH = 30
MOST_MEMORY_GROWTH = 1.5
FACTS_PER_ENTITY = 5
THEME_SIZE = 200
YEAR = 365 * 24 * 3600 * 10**6
WORDS = """amber anchor apple arrow aspen badger basil beacon birch bison bridge brook cabin camel canyon
    cherry cliff clover comet copper coral crane delta dune eagle ember falcon fern flint forest garnet cedar
    glacier harbor hazel heron island ivory jasper kettle lantern lemon lotus maple marble meadow nickel
    oasis olive orbit otter pebble pepper piano quartz raven river saddle spruce tiger tulip velvet walnut"""


def made_up_facts(count):
    """Names without digits, so that every one has to be embedded. One in a hundred has a twin."""
    chance, words, names = random.Random(0), WORDS.split(), {}
    while len(names) < count // FACTS_PER_ENTITY:
        names[" ".join(chance.sample(words, 3))] = None
    names = list(names)
    twins = {name: name.replace(" ", "-") for name in names[::100]}
    facts = [
        (twin, "p0", name, 1, 55 * YEAR) for twin, name in zip(twins.values(), names[1::100], strict=True)
    ]
    while len(facts) < count:
        subject = len(facts) % len(names)
        near = subject // THEME_SIZE * THEME_SIZE + chance.randrange(THEME_SIZE)
        other = near if chance.random() < 0.8 else int(len(names) * chance.random() ** 3)
        start = (45 if chance.random() < 0.01 else 54) * YEAR + chance.randrange(YEAR)
        facts.append((names[subject], f"p{chance.randrange(40)}", names[other % len(names)], 1, start))
        if chance.random() < 0.005:
            facts.append((*facts[-1][:3], -1, start))
    return facts[:count], len(twins)


def load(database, group, facts):
    """Entities and facts in the store's shape. Neither operation reads an episode or a stored vector."""
    keys = {name: entity_key(group, name) for s, _, o, *_ in facts for name in (s, o)}
    with database.transaction() as transaction:
        transaction.write(
            "MATCH (g:Group {group_id: $group}) SET g.facts = $facts", group=group, facts=len(facts)
        )
    entities = list(keys.items())
    for first in range(0, len(entities), 10_000):
        with database.transaction() as transaction:
            transaction.write(
                "UNWIND $rows AS row CREATE (:Entity {group_id: $group, name: row[0], key: row[1]})",
                rows=entities[first : first + 10_000],
                group=group,
            )
    for first in range(0, len(facts), 10_000):
        rows = [
            [keys[s], keys[o], _properties(group, f"{s} {predicate} {o}", predicate, weight, start)]
            for s, predicate, o, weight, start in facts[first : first + 10_000]
        ]
        with database.transaction() as transaction:
            transaction.write(
                """UNWIND $rows AS row MATCH (s:Entity {key: row[0]}), (o:Entity {key: row[1]})
                CREATE (s)-[f:RELATES_TO]->(o) SET f = row[2]""",
                rows=rows,
            )


def _properties(group, text, predicate, weight, start):
    id = str(uuid4())
    stated = {"name": predicate, "fact": text, "weight": weight, "episodes": [str(uuid4())]}
    times = {"from_us": start, "to_us": OPEN, "created_us": 0, "known_from": 0, "known_to": OPEN}
    times |= {"ends_known": [0], "ends": [OPEN]}
    return {"uuid": id, "group_id": group, "order": order(start, turn(0), id), **stated, **times}


def contradictions_among(facts):
    objects, signs = {}, {}
    for subject, predicate, object_name, weight, _ in facts:
        signs.setdefault((subject, predicate, object_name), set()).add(weight)
        if weight > 0:
            objects.setdefault((subject, predicate), set()).add(object_name)
    return sum(len(found) > 1 for found in (*objects.values(), *signs.values()))


def watched(process, work):
    """The work's result, its seconds, and the service's greatest resident memory meanwhile, in MB."""
    started, peak = time.perf_counter(), process.memory_info().rss
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not wait([working], 0.1).done:
            peak = max(peak, process.memory_info().rss)
    return working.result(), time.perf_counter() - started, peak / 2**20


def audited(client, group):
    """The report, and the longest wait for a line of progress."""
    with client.stream("POST", f"/v1/groups/{group}/audit", params={"progress": True}, json={}) as reply:
        lines = [(time.perf_counter(), json.loads(line)) for line in reply.raise_for_status().iter_lines()]
    return lines[-1][1], max(later - earlier for (earlier, _), (later, _) in pairwise(lines))


def measure_audit(process, client, database, count):
    group, (facts, twins) = f"facts-{count}", made_up_facts(count)
    client.put(f"/v1/groups/{group}", json={}).raise_for_status()
    load(database, group, facts)
    (report, silence), seconds, peak = watched(process, lambda: audited(client, group))
    totals = [report[check]["total"] for check in ("merge", "contradiction", "staleness")]
    if totals[0] < twins or totals[1] != contradictions_among(facts):
        sys.exit(f"The totals {totals} are wrong.")
    print(f"| Audit | {count:,} | {seconds:.0f} | {peak:.0f} | {totals}; longest silence {silence:.1f} s |")
    return seconds, peak


def measure_overview(process, client, count):
    reply, seconds, peak = watched(process, lambda: client.get(f"/v1/communities?group=facts-{count}"))
    total = reply.raise_for_status().json()["total"]
    print(f"| Overview | {count:,} | {seconds:.0f} | {peak:.0f} | {total:,} communities |")


@contextmanager
def own_service():
    with tempfile.TemporaryDirectory() as folder, service_process(data_dir=folder) as (process, client):
        server = running_neo4j(Path(folder))
        with closing(Database(server.uri, server.user, server.password)) as database:
            yield psutil.Process(process.pid), client, database


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--facts", type=int, default=1_000_000)
    count = parser.parse_args().facts
    sys.stdout.reconfigure(line_buffering=True)
    with own_service() as (process, client, database):
        print(f"At rest, the service holds {process.memory_info().rss / 2**20:.0f} MB.")
        print("| Pass | Facts | Seconds | Peak, MB | Found |\n" + "| --- " * 5 + "|")
        small, large = (measure_audit(process, client, database, size) for size in (count // 10, count))
        measure_overview(process, client, count)
    time_growth, memory_growth = (after / before for before, after in zip(small, large, strict=True))
    print(
        f"Ten times the facts took {time_growth:.1f} times as long, and {memory_growth:.2f} times the memory."
    )
    if time_growth > MOST_GROWTH or memory_growth > MOST_MEMORY_GROWTH:
        sys.exit(f"Over the targets of {MOST_GROWTH} and {MOST_MEMORY_GROWTH}.")


if __name__ == "__main__":
    main()
