"""The operations behind every door."""
