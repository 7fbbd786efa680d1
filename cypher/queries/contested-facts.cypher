// The facts that one episode asserts while another denies them.
// $as_of: the date to ask about
MATCH (subject:Entity)-[f:RELATES_TO]->(object:Entity)
WHERE f.valid_at <= datetime($as_of) AND (f.invalid_at IS NULL OR f.invalid_at > datetime($as_of))
// A negative weight is a denial.
WITH subject, f.name AS predicate, object, sum(f.weight) AS weight,
     count(CASE WHEN f.weight >= 0 THEN 1 END) AS assertions, count(CASE WHEN f.weight < 0 THEN 1 END) AS denials
WHERE assertions > 0 AND denials > 0
RETURN subject.name AS subject, predicate, object.name AS object, assertions, denials, weight,
       subject.group_id AS group_id
ORDER BY denials DESC, subject, predicate, object, group_id
