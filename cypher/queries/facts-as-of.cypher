// The facts that held at a date, by today's knowledge.
// $as_of: the date, such as '1990' or '2024-03-01T09:30:00Z'
MATCH (subject:Entity)-[f:RELATES_TO]->(object:Entity)
// Intervals are half-open. A retracted or corrected fact ends at its own start, so it never passes.
WHERE f.valid_at <= datetime($as_of) AND (f.invalid_at IS NULL OR f.invalid_at > datetime($as_of))
  AND f.weight >= 0
RETURN subject.name AS subject, f.name AS predicate, object.name AS object,
       f.valid_at AS valid_at, f.invalid_at AS invalid_at, f.group_id AS group_id, f.uuid AS fact_id
ORDER BY subject, predicate, object, valid_at, fact_id
