from tests.harness import NO_SIMILARITY, contents, expect, fact

QUESTION = "Who runs the group that maintains invoicing?"
FIRST, SECOND = "Invoicing is maintained by the wombats.", "Priya runs our diggers."
DECOYS = [
    {"content": f"The {name} group runs its own builds.", "facts": []}
    for name in ("search", "mobile", "web", "data", "growth", "design")
]


def hops(reply):
    return {
        e["content"]: (e["via"]["through"], e["via"]["episode_id"]) for e in reply["episodes"] if "via" in e
    }


def test_a_hop_goes_through_an_entity_and_obeys_groups_times_and_filters(admin, group):
    group.load(DECOYS)
    expect(admin.post(f"{group.path}/aliases", json={"name": "wombats", "alias": "diggers"}), 201)
    first = group.store(FIRST, facts=[fact("wombats", "maintains", "invoicing")], valid_at="2020", tags=["a"])
    group.store(SECOND, facts=[fact("Priya", "leads", "diggers")], valid_at="2022")
    other = admin.make_group(auto_write=["*"], dedup=NO_SIMILARITY)
    other.store("Omar is the boss of the wombats.", facts=[fact("Omar", "leads", "wombats")])

    assert SECOND not in contents(group.search(QUESTION, limit=3)["episodes"])
    assert hops(group.search(QUESTION, limit=3, deep=True)) == {SECOND: ("wombats", first["id"])}
    assert list(hops(group.search(QUESTION, deep=True, groups=[group.id, other.id]))) == [SECOND]
    for narrower in ({"as_of": "2021"}, {"known_at": first["created_at"]}, {"tags": ["a"]}):
        found = contents(group.search(QUESTION, deep=True, **narrower)["episodes"])
        assert (found[0], SECOND in found) == (FIRST, False)


def test_a_hop_goes_to_the_note_whose_name_is_mentioned(group):
    group.load(DECOYS)
    first = group.store("Invoicing is maintained by Team Wombat.", facts=[])
    group.store("Priya is its boss.", name="Team Wombat (2024)", facts=[])
    assert hops(group.search(QUESTION, limit=3, deep=True)) == {
        "Priya is its boss.": ("Team Wombat", first["id"])
    }
    assert len(group.search(QUESTION, limit=100, deep=True)["episodes"]) == len(DECOYS) + 2


def test_of_two_equal_remarks_the_one_in_the_talk_that_was_asked_about_comes_first(group):
    remark = "We paid 900 euros for it."
    talks = {
        "boat": "The canoe from Vilnius is here at last.",
        "desk": "The lamp from Porto is here at last.",
    }
    group.load(
        {"content": content, "facts": [], "source_id": source, "valid_at": f"2024-0{month}-01"}
        for month, (source, opening) in enumerate(talks.items(), start=1)
        for content in (opening, f"Good news about the {source}.", remark)
    )
    found = group.search("How many euros were paid in Vilnius?", deep=True)["episodes"]
    assert [episode["source_id"] for episode in found if episode["content"] == remark] == ["boat", "desk"]
