// The entities with the most neighbours at a date.
// $as_of: the date to ask about
// $limit = 20: how many to list
MATCH (entity:Entity)-[f:RELATES_TO]-(neighbour:Entity)
WHERE f.valid_at <= datetime($as_of) AND (f.invalid_at IS NULL OR f.invalid_at > datetime($as_of))
  AND f.weight >= 0
WITH entity, count(DISTINCT neighbour) AS neighbours, count(f) AS facts
RETURN entity.name AS entity, neighbours, facts, entity.group_id AS group_id
ORDER BY neighbours DESC, facts DESC, entity, group_id
LIMIT toInteger($limit)
