"""Storing, reading and changing memories. Every write passes `gate`."""
