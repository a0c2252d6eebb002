"""Memories as the facts tools see them: ordered by trust, and linked by the names they share."""
