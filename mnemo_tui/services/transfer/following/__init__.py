"""Keeping imported memories in step with their files, one way."""
