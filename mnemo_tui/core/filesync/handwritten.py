"""What the user's own part of a file says already, which its block need not repeat."""

import re
from collections import defaultdict

from mnemo_tui.core.filesync.wording import fingerprint, letters
from mnemo_tui.core.text import sentences

_LEAD = r"[ \t>]*(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]+"
_NEW_PARAGRAPH = re.compile(rf"\n\s*\n|^{_LEAD}", re.MULTILINE)
_LAST_MARKS = " .;。；"


class Handwritten:
    def __init__(self, text: str) -> None:
        self._pieces: dict[str, list[str]] = defaultdict(list)
        for paragraph in _NEW_PARAGRAPH.split(text):
            parts = (paragraph, *sentences.split_wrapped(paragraph), *paragraph.splitlines())
            for part in dict.fromkeys(parts):
                self._pieces[letters(part)].append(part)

    def says(self, text: str) -> bool:
        """Whether the text stands there as a whole bullet, paragraph, line or sentence."""
        alike = self._pieces.get(letters(text), ())
        return any(_key(each) == _key(text) for each in alike)


def _key(text: str) -> str:
    return fingerprint(" ".join(text.split()).rstrip(_LAST_MARKS))
