"""Screens that open over a view and hand back an answer."""
