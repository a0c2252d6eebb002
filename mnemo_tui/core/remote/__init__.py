"""What may go to a remote, and how histories from several machines merge."""
