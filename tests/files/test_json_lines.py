import json

import pytest

from graphsvc.model import limits

GOOD = '{"content": "A", "source_id": "a"}\n{"content": "B", "source_id": "b"}\n{"content": "loose"}\n'


def contents(lines):
    return [line["content"] for line in lines]


@pytest.mark.parametrize(
    ("line", "cause", "left"),
    [
        ('{"content": "x", "source_id": "a", "valid_at": "soon"}', "is not a time", ["B", "loose"]),
        ('{"source_id": "a", "content": "cut sho', "not valid JSON", ["B", "loose"]),
        ('{"content": "cut sho', "not valid JSON", ["loose"]),
        ('{"content": "x", "sourceId": "a"}', "sourceId: unknown field", ["loose"]),
        ('{"contents": "x"}', "contents: unknown field", ["A", "B", "loose"]),
        ("# a comment", "not valid JSON", ["A", "B", "loose"]),
    ],
)
def test_a_bad_line_holds_back_each_source_that_it_may_belong_to(read, line, cause, left):
    found = read({"in.jsonl": f"{GOOD}\n{line}"})
    assert found.errors.startswith("in.jsonl:5: ")
    assert cause in found.errors
    assert contents(found.lines) == left


def test_a_bom_crlf_and_blank_lines_change_nothing(read):
    assert (
        read({"in.jsonl": "\ufeff" + GOOD.replace("\n", "\r\n\r\n")}).lines == read({"in.jsonl": GOOD}).lines
    )


def test_a_request_holds_whole_sources_and_those_that_they_supersede(read):
    change = {"content": "C", "source_id": "c", "action": "supersede", "old_source_id": "b", "reason": "r"}
    files = {"1.jsonl": f"{json.dumps(change)}\n{GOOD}", "2.jsonl": '{"content": "A2", "source_id": "a"}'}
    assert list(map(contents, read(files, batch=1).batches)) == [["C", "B"], ["A", "A2"], ["loose"]]


def test_a_source_over_the_limit_is_refused_before_it_is_sent(read, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_LINES", 1)
    found = read({"in.jsonl": GOOD + '{"content": "A2", "source_id": "a"}'})
    assert "in.jsonl:1: its source has 2 lines" in found.errors
    assert contents(found.lines) == ["B", "loose"]
