"""From text to facts and embeddings."""
