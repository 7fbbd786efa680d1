from tests.access.matrix import ANY_KEY, Row, changes

ROWS = [
    Row("GET /metrics", ANY_KEY),
    Row("GET /v1/trail", changes(), lambda scene: {"params": {"group": scene.group.id}}),
]
