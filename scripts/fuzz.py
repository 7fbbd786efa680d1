"""Schemathesis against a throwaway service, failing on any 5xx: `python -m scripts.fuzz [its own flags]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.service import service_process

# Random names would only ever meet a 404.
_CONFIG = '[parameters]\n"path.group" = "demo"\n'
_FLAGS = ["--checks", "not_a_server_error", "--seed", "1", "--max-examples", "50", "--request-timeout", "60"]


def main() -> int:
    with service_process("--demo") as (_, client), tempfile.TemporaryDirectory() as folder:
        Path(folder, "schemathesis.toml").write_text(_CONFIG)
        schema = str(client.base_url.join("/openapi.json"))
        key = ["--header", f"Authorization: {client.headers['Authorization']}"]
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            schema,
            *key,
            *_FLAGS,
            *sys.argv[1:],
        ]
        return subprocess.run(command, cwd=folder, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
