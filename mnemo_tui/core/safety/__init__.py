"""Text that must not be stored, trusted or quoted."""
