"""Finding what a prompt states for good, and whether it may be kept."""
