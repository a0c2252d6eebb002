"""All that the agents load in a project, and the user's own edits to it."""
