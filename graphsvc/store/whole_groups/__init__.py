"""Passes over all of a group or a database: copying, restoring, checking and rewriting it."""
