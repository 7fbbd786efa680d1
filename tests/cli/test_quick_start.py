import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(language):
    section = re.search(r"^## Quick start\n(.*?)(?=^## |\Z)", (ROOT / "README.md").read_text(), re.M | re.S)
    return "".join(re.findall(rf"```{language}\n(.*?)```", section[1], re.S))


def test_the_quick_start_does_what_it_says(run, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    lines = [line for line in blocks("sh").splitlines() if re.match(r"graphsvc (?!serve)", line)]
    shown = {line: run(*shlex.split(line, comments=True)[1:]).stdout for line in lines}
    promised = {line: line.partition("# ")[2] for line in lines if "# " in line}
    assert len(promised) == 4
    for line, answer in promised.items():
        assert answer in shown[line]

    exec(blocks("python"), {})
    assert capsys.readouterr().out.splitlines() == [
        "2024-01-01 0002-use-rabbitmq-for-events Tomas Lindqvist",
        "2025-01-01 0003-use-kafka-for-events Priya Raman",
    ]
