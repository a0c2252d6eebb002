"""Tasks of several steps, such as ask, preview, then write, that more than one view starts."""
