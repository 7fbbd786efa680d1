// Where a fact came from: its episode, author and source, the episodes before it, and what ended it.
// $fact_id: the fact's id
MATCH (subject:Entity)-[f:RELATES_TO {uuid: $fact_id}]->(object:Entity)
// An alias leaves a closed copy of a fact behind; take the edge that is still in use.
WITH subject, f, object ORDER BY coalesce(f.invalid_at = f.valid_at, false) LIMIT 1
OPTIONAL MATCH (episode:Episodic {uuid: f.episodes[0]})
RETURN subject.name AS subject, f.name AS predicate, object.name AS object,
       f.valid_at AS valid_at, f.invalid_at AS invalid_at, f.created_at AS created_at,
       episode.content AS content, episode.author AS author, episode.human_signal AS human_signal,
       f.source_id AS source_id, f.episodes[0] AS episode_id,
       COLLECT { MATCH (episode)-[:FOLLOWS]->(earlier) RETURN earlier.uuid ORDER BY earlier.uuid } AS follows,
       COLLECT {
         MATCH (episode)<-[s:SUPERSEDES]-(newer)
         WHERE s.expired_at IS NULL AND (s.facts IS NULL OR f.uuid IN s.facts)
         RETURN {kind: s.kind, reason: s.reason, episode_id: newer.uuid} ORDER BY s.valid_at, newer.uuid
       } AS superseded_by
