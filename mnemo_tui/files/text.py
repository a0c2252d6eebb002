"""Text files as editors and spreadsheets save them."""

import codecs
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError

_CODECS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
}
"""For writing back after each byte-order mark. Python's own codecs write this machine's order."""

# What a line break of UTF-16 or UTF-32 becomes in a narrower encoding, or in the other byte order.
_MISREAD_BREAK = r"\x00\n|\n\x00{1,3}(?!\x00)|\u0a00"


class Decoded(NamedTuple):
    """A file's text, line endings untouched, with what it takes to write it back the same way."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def newline(self) -> str:
        """The line ending that the file mostly uses."""
        crlf = self.text.count("\r\n")
        counts = {
            "\n": self.text.count("\n") - crlf,
            "\r\n": crlf,
            "\r": self.text.count("\r") - crlf,
        }
        return max(counts, key=counts.__getitem__)

    @property
    def unix_text(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def decode(data: bytes, source: object, errors: str = "strict") -> Decoded:
    """Read UTF-8, UTF-16 or UTF-32. Legacy code pages cannot be told apart, so none is guessed."""
    encoding = json.detect_encoding(data)
    if errors != "replace" and re.search(_MISREAD_BREAK, data[:4000].decode(encoding, "replace")):
        raise InvalidError(
            f"{source}: this is not a text file, or is UTF-16 or UTF-32 without a byte-order mark; "
            "save it as UTF-8"
        )
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidError(
            f"{source}: line {line} is not valid {error.encoding.upper()}; save the file as UTF-8"
        ) from None
    mark = data[: len("".encode(encoding))]
    return Decoded(text, _CODECS.get(mark, encoding), mark)


def read_input(most_bytes: int) -> bytes:
    """Read standard input, and refuse it as soon as it is too long, since it may never end."""
    data = sys.stdin.buffer.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise InvalidError(f"the input is longer than the limit of {most_bytes:,} bytes")
    return data


def read_text(path: Path, errors: str = "strict") -> str:
    """The file's text, with Unix line endings."""
    return decode(path.read_bytes(), path, errors).unix_text
