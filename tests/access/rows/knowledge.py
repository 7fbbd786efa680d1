from tests.access.matrix import ANY_KEY, SECRET, Row
from tests.harness import unique

PATH = "/api/v1/pa/knowledge"
OWNER_ALONE = (200, 404, 404, 401)


def _lesson(value="tea"):
    return {"category": "interest", "key": unique("key"), "value": value}


def _owners_entry(scene):
    return {"id": scene.admin.post(f"{PATH}/learn", json=_lesson(SECRET)).json()["id"]}


def _beside_the_owners_entry(scene):
    _owners_entry(scene)
    return {}


def _owners_conflict(scene):
    lesson = _lesson(SECRET)
    scene.admin.post(f"{PATH}/learn", json=lesson)
    refusal = scene.admin.post(f"{PATH}/learn", json=lesson | {"value": "Oslo"}).json()
    return {"id": refusal["review"]["id"], "json": {"decision": "keep"}}


ROWS = [
    Row(f"POST {PATH}/learn", (201, 201, 201, 401), lambda scene: {"json": _lesson()}),
    Row(f"GET {PATH}", ANY_KEY, _beside_the_owners_entry),
    Row(f"GET {PATH}/review", ANY_KEY),
    Row(f"GET {PATH}/export", ANY_KEY, _beside_the_owners_entry),
    Row(f"GET {PATH}/{{id}}", OWNER_ALONE, _owners_entry),
    Row(f"POST {PATH}/conflicts/{{id}}", OWNER_ALONE, _owners_conflict),
    Row(f"DELETE {PATH}/{{id}}", OWNER_ALONE, _owners_entry),
    Row(f"DELETE {PATH}/reset", ANY_KEY),
]
