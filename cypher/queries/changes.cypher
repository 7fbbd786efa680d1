// The facts that began or ended between two dates.
// $since: the first instant that counts
// $until: the first instant that does not
MATCH (subject:Entity)-[f:RELATES_TO]->(object:Entity)
// A fact that ends at its own start never held.
WHERE (f.invalid_at IS NULL OR f.invalid_at > f.valid_at) AND f.weight >= 0
UNWIND [{event: 'began', at: f.valid_at}, {event: 'ended', at: f.invalid_at}] AS change
WITH subject, f, object, change WHERE datetime($since) <= change.at < datetime($until)
RETURN change.at AS at, change.event AS event, subject.name AS subject, f.name AS predicate,
       object.name AS object, f.group_id AS group_id, f.uuid AS fact_id
ORDER BY at, event DESC, subject, predicate, object, fact_id
