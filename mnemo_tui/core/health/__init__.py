"""What lint and calibration find, and how duplicates merge."""
