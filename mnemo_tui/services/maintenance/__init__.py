"""Checking the installation, and the chores that run in the background."""
