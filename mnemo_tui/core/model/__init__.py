"""The values that every feature shares: memories, revisions, projects and their limits."""
