"""Reminders, and predicting them from past behaviour."""
