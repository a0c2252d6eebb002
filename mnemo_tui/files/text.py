"""Text files as editors and spreadsheets save them."""

import codecs
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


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


def decode(data: bytes, source: object) -> Decoded:
    """Read UTF-8, UTF-16 or UTF-32. Legacy code pages cannot be told apart, so none is guessed."""
    mark, encoding = next(
        (known for known in _MARKS if data.startswith(known[0])), (b"", _unmarked_encoding(data))
    )
    body = data[len(mark) :]
    try:
        return Decoded(body.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        line = body.count(b"\n", 0, error.start) + 1
        raise InvalidError(
            f"{source}: line {line} is not valid {encoding.upper()}; save the file as UTF-8"
        ) from None


def _unmarked_encoding(data: bytes) -> str:
    # In UTF-16 every ASCII character brings a zero byte, always on the same side.
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) * 8 <= len(data[:400]):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"
