"""What a memory names in its project, and what it means when that is gone."""
