"""Groups, episodes, entities, facts, supersedes and reviews, and their rules. No I/O."""
