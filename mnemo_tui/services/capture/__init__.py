"""Turning what a user types into proposed memories."""
