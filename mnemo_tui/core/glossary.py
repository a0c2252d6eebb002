"""Developers' terms in Chinese and English."""

EDITION = 1


def in_english(text: str) -> tuple[str, float]:
    return text, 1.0
