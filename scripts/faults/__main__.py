import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from graphsvc.contract.settings import Settings
from graphsvc.runtime.embedded import EmbeddedNeo4j
from scripts import faults
from scripts.faults.run import run_faults


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.faults", description=faults.__doc__)
    parser.add_argument("--kills", type=int, default=200, help="default: 200")
    parser.add_argument(
        "--bulk-every", type=int, default=6, metavar="N", help="each Nth cuts an import or a promotion short"
    )
    parser.add_argument("--neo4j-every", type=int, default=7, metavar="N", help="each Nth kills Neo4j")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--prompt", type=float, default=5, help="seconds that a 503 may take (default: 5)")
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="graphsvc-faults-"))
    print(f"The store and the logs are in {folder}, which stays if the run fails.", flush=True)
    with EmbeddedNeo4j(Settings(data_dir=folder)) as neo4j:
        neo4j.wait_until_ready()
        outcome = run_faults(
            neo4j,
            folder,
            kills=arguments.kills,
            seed=arguments.seed,
            bulk_every=arguments.bulk_every,
            neo4j_every=arguments.neo4j_every,
        )
    slowest = max(outcome.seconds["503"], default=0)
    outcome.require(slowest <= arguments.prompt, f"A 503 took {slowest:.1f} s.")
    print(outcome.summary())
    if not outcome.failures:
        shutil.rmtree(folder)
    return int(bool(outcome.failures))


sys.exit(main())
