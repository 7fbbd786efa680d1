"""Judging a group's visible facts: what looks wrong, and what belongs together. No I/O."""
