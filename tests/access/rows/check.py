from tests.access.matrix import Row, admin_only

ROWS = [Row("GET /v1/check", admin_only(), lambda scene: {"params": {"group": scene.group.id}})]
