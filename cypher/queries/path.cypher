// A shortest path between two entities over the facts that held at a date, one row for each step.
// $from: one entity's name, spelt as it is stored
// $to: the other's
// $as_of: the date to ask about
WITH datetime($as_of) AS as_of
// Nothing crosses groups, so each group that knows both names has a path of its own.
MATCH (a:Entity {name: $from}), (b:Entity {name: $to}) WHERE a.group_id = b.group_id AND a <> b
MATCH p = shortestPath((a)-[:RELATES_TO*..10]-(b))
WHERE all(f IN relationships(p)
          WHERE f.valid_at <= as_of AND (f.invalid_at IS NULL OR f.invalid_at > as_of) AND f.weight >= 0)
UNWIND range(1, length(p)) AS step
WITH step, relationships(p)[step - 1] AS f
RETURN step, startNode(f).name AS subject, f.name AS predicate, endNode(f).name AS object,
       f.valid_at AS valid_at, f.invalid_at AS invalid_at, f.group_id AS group_id, f.uuid AS fact_id
ORDER BY group_id, step
