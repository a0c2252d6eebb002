"""Where a sentence ends, in English and Chinese."""

import re

_ABBREVIATIONS = r"(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!\b(?:vs|Dr|Mr|Ms)\.)"
_END = rf"(?<=[.!?]){_ABBREVIATIONS}(?=\s)|(?<=[。！？])"


def split_wrapped(paragraph: str) -> list[str]:
    """Cut a paragraph whose line breaks mean nothing. The pieces keep all their white space."""
    return re.split(_END, paragraph)


def split(text: str) -> list[str]:
    """The sentences, trimmed. A line break ends one too."""
    pieces = (each.strip() for line in text.split("\n") for each in split_wrapped(line))
    return list(filter(None, pieces))
