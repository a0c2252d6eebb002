"""What is put before an agent in a session."""
