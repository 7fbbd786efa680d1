// The facts that still hold, but that no episode has restated for a while. Oldest first.
// $as_of: the date to ask about
// $days = 180: how long counts as a while
MATCH (subject:Entity)-[f:RELATES_TO]->(object:Entity)
WHERE f.valid_at <= datetime($as_of) AND (f.invalid_at IS NULL OR f.invalid_at > datetime($as_of))
  AND f.weight >= 0
// Each episode that says the same thing has a fact of its own.
WITH subject, f.name AS predicate, object, max(f.valid_at) AS last_stated
WHERE last_stated < datetime($as_of) - duration({days: toInteger($days)})
RETURN subject.name AS subject, predicate, object.name AS object, last_stated,
       duration.inDays(last_stated, datetime($as_of)).days AS days, subject.group_id AS group_id
ORDER BY last_stated, subject, predicate, object, group_id
