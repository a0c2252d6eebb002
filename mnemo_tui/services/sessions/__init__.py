"""What an agent is told, and what is kept, in the course of a session."""
