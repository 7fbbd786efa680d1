// The facts that held at a date, as the service knew them at an earlier time.
// $as_of: the date to ask about
// $known_at: nothing recorded after this time counts
//
// Run by name, this is exact. Over Bolt an end that has moved since is rebuilt from the SUPERSEDES edges,
// which do not record an end that the fact itself stated, and entities have the names of today's aliases.
WITH datetime($as_of) AS as_of, datetime($known_at) AS known_at
MATCH (subject:Entity)-[f:RELATES_TO]->(object:Entity)
WHERE f.created_at <= known_at AND f.valid_at <= as_of AND f.weight >= 0
// An alias leaves a closed copy of a fact behind; take the edge that is still in use.
WITH as_of, known_at, subject, f, object ORDER BY coalesce(f.invalid_at = f.valid_at, false)
WITH as_of, known_at, f.uuid AS fact_id, head(collect([subject, f, object])) AS found
WITH as_of, known_at, fact_id, found[0] AS subject, found[1] AS f, found[2] AS object
OPTIONAL MATCH (episode:Episodic {uuid: f.episodes[0]})
OPTIONAL MATCH (episode)<-[s:SUPERSEDES]-()
WHERE s.kind <> 'correction' AND (s.facts IS NULL OR fact_id IN s.facts)
  AND s.created_at <= known_at AND (s.expired_at IS NULL OR s.expired_at > known_at)
WITH as_of, known_at, fact_id, subject, f, object, min(s.valid_at) AS superseded_at
// expired_at is when the stored end was recorded.
WITH as_of, fact_id, subject, f, object,
     CASE WHEN f.expired_at <= known_at THEN f.invalid_at ELSE superseded_at END AS invalid_at
WHERE invalid_at IS NULL OR invalid_at > as_of
RETURN subject.name AS subject, f.name AS predicate, object.name AS object,
       f.valid_at AS valid_at, invalid_at, f.group_id AS group_id, fact_id
ORDER BY subject, predicate, object, valid_at, fact_id
