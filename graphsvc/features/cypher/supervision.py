"""Running a query in its principal's turn, and stopping it when its time is up or its client has left."""

import os
from concurrent.futures import ThreadPoolExecutor, wait

from graphsvc.contract.errors import Refusal
from graphsvc.core.caller import Caller
from graphsvc.core.turns import Turns
from graphsvc.store.analyst.running import Run, Table

_AT_ONCE = 8
# A query can fill a core, and on a small machine two would leave none for anyone's searches.
_EACH = 2 if (os.cpu_count() or 1) >= 4 else 1
_TURNS = Turns("Cypher queries", _AT_ONCE, each=_EACH)
# Neo4j cannot interrupt planning or a regular expression. The caller is answered on time all the same,
# and what runs on keeps its thread and its turn.
_THREADS = ThreadPoolExecutor(_AT_ONCE, thread_name_prefix="cypher")
_LONGEST_WAIT_SECONDS = 20
_POLL_SECONDS = 0.1


def supervised(caller: Caller, run: Run) -> Table:
    give_back = _TURNS.take(caller, _LONGEST_WAIT_SECONDS)
    running = _THREADS.submit(run.table)
    running.add_done_callback(lambda _: give_back())
    try:
        while not wait([running], _POLL_SECONDS).done:
            run.require_time()
            caller.carry_on()
    except Refusal:
        run.stop()
        raise
    return running.result()
