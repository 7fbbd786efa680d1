// Applied wherever the server can filter inside a vector index. Elsewhere, search scans vectors exactly.
// Not quantized: Neo4j 2026.08 then rescores, which can fail where a filter matches fewer than the limit.
CREATE VECTOR INDEX episode_vectors IF NOT EXISTS FOR (e:Episodic) ON e.content_embedding
WITH [e.group_id, e.from_us, e.to_us, e.known_from, e.known_to, e.horizon_us, e.type_key]
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine',
    `vector.quantization.type`: 'none'}};

CREATE VECTOR INDEX fact_vectors IF NOT EXISTS FOR ()-[f:RELATES_TO]-() ON f.fact_embedding
WITH [f.group_id, f.from_us, f.to_us, f.known_from, f.known_to, f.horizon_us, f.type_key]
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine',
    `vector.quantization.type`: 'none'}};
