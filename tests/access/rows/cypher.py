from tests.access.matrix import ANY_KEY, READS, Row

ROWS = [
    Row(
        "POST /v1/cypher",
        READS,
        lambda scene: {"json": {"query": "MATCH (n:Entity) RETURN n", "groups": [scene.group.id]}},
    ),
    Row("GET /v1/cypher/queries", ANY_KEY),
]
