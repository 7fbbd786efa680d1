// Every fact that ever held about an entity, in date order.
// $name: the entity's name, spelt as it is stored
MATCH (:Entity {name: $name})-[f:RELATES_TO]-()
// A fact that ends at its own start never held.
WHERE (f.invalid_at IS NULL OR f.invalid_at > f.valid_at) AND f.weight >= 0
RETURN f.valid_at AS valid_at, f.invalid_at AS invalid_at, startNode(f).name AS subject, f.name AS predicate,
       endNode(f).name AS object, f.source_id AS source_id, f.group_id AS group_id, f.uuid AS fact_id
ORDER BY valid_at, subject, predicate, object, fact_id
