// Every version of a facet, with what ended it and why.
// $facet: the facet, such as 'billing.port'
MATCH (episode:Episodic {facet: $facet})
// An edge with `facts` ends only those facts, and one with `expired_at` has been overtaken.
OPTIONAL MATCH (episode)<-[s:SUPERSEDES]-(newer:Episodic) WHERE s.facts IS NULL AND s.expired_at IS NULL
RETURN episode.valid_at AS valid_at, episode.invalid_at AS invalid_at, episode.content AS content,
       coalesce(s.kind, CASE WHEN episode.invalid_at IS NOT NULL THEN 'retraction' END) AS ended_by,
       s.reason AS reason, episode.author AS author, episode.group_id AS group_id,
       episode.uuid AS episode_id, newer.uuid AS newer_id
ORDER BY group_id, valid_at, episode.created_at, episode_id
