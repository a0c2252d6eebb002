"""Answers to agents' hook events."""
