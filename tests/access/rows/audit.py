from tests.access.matrix import READS, Row


def _overview(scene):
    return {"json": {"group": scene.group.id, "into": "personal", "dry_run": True}}


ROWS = [
    Row("POST /v1/groups/{group}/audit", READS, lambda scene: {"json": {}}),
    Row("GET /v1/communities", READS, lambda scene: {"params": {"group": scene.group.id}}),
    Row("POST /v1/communities", READS, _overview),
]
