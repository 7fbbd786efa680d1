"""The `graphsvc` program."""

import sys
from pathlib import Path


def main() -> None:
    # A hook runs before every prompt, and loading the argument parser would double its start.
    match sys.argv[1:]:
        case ["hook"] | ["hook", "--connection", _] as arguments:
            from graphsvc.agents.hook import answer

            answer(connection=Path(arguments[2]) if arguments[2:] else None)
        case _:
            from graphsvc.cli.main import main as run_command

            run_command()


if __name__ == "__main__":
    main()
