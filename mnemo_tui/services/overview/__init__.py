"""Figures about the store."""
