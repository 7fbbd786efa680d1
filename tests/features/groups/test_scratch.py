from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.contract.errors import Interrupted, Unavailable
from graphsvc.store.whole_groups import offline_groups
from tests.harness import Group, contents, expect, fact, unique


def sources(group, **query):
    return group.user.read(f"{group.path}/sources", **query)


def ids(group, **query):
    return [source["source_id"] for source in sources(group, **query)["sources"]]


def test_anyone_makes_a_scratch_group_and_nobody_else_sees_it(scratch, admin):
    scratch.store("A note.", facts=[])
    expect(admin.get(f"{scratch.path}/sources"), 404)
    expect(admin.delete(scratch.path), 404)
    expect(admin.put(scratch.path), 409, "taken")


def test_sources_are_listed_with_dates_tags_and_counts(scratch, user):
    old = scratch.store("One.", source_id="s:b", valid_at="2020", tags=["x"], facts=[fact("a", "p", "b")])
    scratch.supersede(old, "Two.", source_id="s:b", valid_at="2022", tags=["keep", "x"], facts=[])
    last = scratch.store("Three.", source_id="s:a/é", valid_at="2021", facts=[])
    scratch.store("No source.", facts=[])
    gone = scratch.store("Four.", source_id="t:c", tags=["keep"], facts=[])
    expect(user.delete(f"{scratch.path}/sources", params={"source_id": "t:c"}), 200)

    first, second = sources(scratch)["sources"]
    assert first["updated_at"] == last["created_at"]
    assert (second["episodes"], second["facts"], second["tags"]) == (2, 1, ["keep", "x"])
    assert (second["first_valid_at"][:4], second["last_valid_at"][:4]) == ("2020", "2022")
    assert second["authors"] == [user.principal]
    assert ids(scratch, tag=["KEEP", "x"]) == ["s:b"]
    assert ids(scratch, tag="keep", known_at=gone["created_at"]) == ["s:b", "t:c"]
    assert ids(scratch, prefix="s:a") == ["s:a/é"]
    assert ids(scratch, as_of="2020-06") == ["s:b"]
    page = sources(scratch, limit=1)
    assert ids(scratch, cursor=page["next_cursor"]) == ["s:b"]
    expect(user.get(f"{scratch.path}/sources", params={"cursor": "ff"}), 422)


def test_two_agents_with_one_source_id_cannot_erase_each_other(scratch, admin):
    other = scratch.used_by(admin.issue())
    rule = f'principal.id == "{other.user.principal}"'
    scratch.patch(access={"write": rule})
    scratch.load([{"content": "Mine.", "source_id": "session:a:1", "facts": []}])
    theirs = [{"content": "Theirs.", "source_id": "session:a:1", "facts": []}]
    expect(other.send_lines(theirs), 403)
    expect(other.user.delete(f"{other.path}/sources", params={"source_id": "session:a:1"}), 403)
    expect(other.user.delete(other.path), 403)
    scratch.patch(access={"review": rule})
    assert other.load(theirs) == (1, 0, 0, 1)


def fill(group):
    group.store(
        "Ann.", facts=[fact("Ann", "knows", str(n)) for n in range(5)], headers={"Idempotency-Key": "k"}
    )
    expect(group.write("Held.", action="review", facts=[]), 202)
    expect(group.user.post(f"{group.path}/aliases", json={"name": "Ann", "alias": "Annie"}), 201)


def test_deleting_leaves_nothing_and_every_process_notices(scratch, user, later, stored_count, monkeypatch):
    monkeypatch.setattr(offline_groups, "_BATCH", 2)
    fill(scratch)
    scratch.patch(access={"read": "true"})
    assert scratch.used_by(later).episodes()
    expect(user.delete(scratch.path), 200)
    assert stored_count(scratch) == 0
    expect(later.get(f"{scratch.path}/instructions"), 404)
    expect(scratch.write("Late.", facts=[]), 404)


def test_a_deletion_that_dies_halfway_never_shows_to_the_next_owner(
    scratch, user, admin, new_scratch, memory, monkeypatch
):
    fill(scratch)
    stopped = []

    def die(_, hidden):
        stopped.append(hidden)
        raise Unavailable("Neo4j cannot be reached.")

    with monkeypatch.context() as patched:
        patched.setattr(offline_groups, "clear_group", die)
        expect(user.delete(scratch.path), 503)
    expect(user.get(f"{scratch.path}/instructions"), 404)

    reused = new_scratch(admin.issue(), scratch.id)
    reused.store("Fresh.", facts=[])
    with pytest.raises(Interrupted):
        offline_groups.clear_group(memory.database, stopped[0])
    assert (contents(reused.episodes()), reused.facts(), reused.reviews()) == (["Fresh."], [], [])


def test_writes_that_race_a_deletion_land_before_it_or_not_at_all(scratch, user, stored_count):
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(scratch.write, f"Note {n}.", facts=[]) for n in range(3)]
        calls += [pool.submit(user.delete, scratch.path) for _ in range(2)]
        calls += [pool.submit(scratch.write, f"Note {n}.", facts=[]) for n in range(3, 9)]
    assert {call.result().status_code for call in calls} <= {200, 201, 404}
    assert stored_count(scratch) == 0


def test_only_scratch_groups_are_deleted(admin, group, user):
    expect(admin.delete(group.path), 422, "invalid")
    expect(user.delete(user.personal.path), 422, "invalid")
    expect(user.delete(Group(user, unique("scratch")).path), 404)
