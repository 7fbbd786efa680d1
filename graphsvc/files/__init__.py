"""Readers that turn people's files into import lines. They know nothing of HTTP."""
