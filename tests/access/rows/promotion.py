from tests.access.matrix import READS, Row, admin_only, changes


def promotion(scene):
    return {"json": {"into": "personal", "sources": [scene.source_id], "audit": False}}


# The scene's group is shared and in use, so its owner can neither delete it nor restore into it.
ROWS = [
    Row("GET /v1/groups/{group}/sources", READS),
    Row("POST /v1/groups/{group}/promote", READS, lambda s: promotion(s) | {"params": {"dry_run": True}}),
    Row("GET /v1/groups/{group}/export", READS),
    Row("POST /v1/groups/{group}/restore", admin_only(409)),
    Row("DELETE /v1/groups/{group}", changes(422)),
]
