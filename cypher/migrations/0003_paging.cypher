// For listing a group's sources, and for exporting its entities, a page at a time.
CREATE INDEX episode_source_id IF NOT EXISTS FOR (e:Episodic) ON (e.group_id, e.source_id);
CREATE INDEX entity_order IF NOT EXISTS FOR (n:Entity) ON (n.group_id, n.key);
