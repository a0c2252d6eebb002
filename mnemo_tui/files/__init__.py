"""Reading, writing and watching the user's files, and git."""
