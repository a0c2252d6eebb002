"""Finding and mending what is wrong with memories and instruction files."""
