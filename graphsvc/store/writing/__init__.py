"""What a write looks up and records under its group's lock."""
