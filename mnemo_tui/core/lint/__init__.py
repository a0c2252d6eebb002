"""What lint finds, and how it finds it."""
