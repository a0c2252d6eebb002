"""A file on its way in. It is read once, and never written."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.text import decode
from mnemo_tui.formats import sqlite_file
from mnemo_tui.formats.dates import DateOrder
from mnemo_tui.formats.fields import Fields, keeping_repeats

STANDARD_INPUT = Path("-")
MEGABYTE = 2**20
MAX_BYTES = 512 * MEGABYTE

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc")

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r"\s*[{\[]")
_LINE = re.compile(r"([^\n]*)\n?")
_FENCE = re.compile(r"\s*```\w*[ \t]*$", re.MULTILINE)
_UNDECODED = re.compile("[\udc80-\udcff]")
_GZIP = b"\x1f\x8b"
_SAMPLE_LINES = 30


@dataclass(frozen=True)
class ImportSource:
    path: Path
    date_order: DateOrder | None = None
    given: bytes | None = None

    @classmethod
    def of_text(cls, path: Path, text: str) -> Self:
        """Stand for another version of the file, such as one that git holds."""
        return cls(path, given=text.encode(errors="surrogateescape"))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def data(self) -> bytes:
        if self.given is not None:
            return self.given
        if self.path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            check_size(self.path.stat().st_size, MAX_BYTES)
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        data = _unzipped(data) if data.startswith(_GZIP) else data
        check_size(len(data), MAX_BYTES)
        return data

    @property
    def is_database(self) -> bool:
        return self.data.startswith(sqlite_file.SIGNATURE)

    @cached_property
    def table_names(self) -> set[str]:
        return sqlite_file.table_names(self.data, self._log)

    def tables(self, *names: str) -> dict[str, sqlite_file.Rows]:
        """The rows of those of a database's tables that exist."""
        return sqlite_file.read_tables(self.data, self._log, names)

    @property
    def _log(self) -> Path:
        return Path(f"{self.path.resolve()}-wal")

    @cached_property
    def text(self) -> str:
        text = _decoded(self.data)
        return text if self.suffix in MARKDOWN_SUFFIXES else _unfenced(text)

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, after its place."""
        for number, found in enumerate(_LINE.finditer(self.text), 1):
            # Files that were joined keep their byte-order marks; DOS tools end a file with ^Z.
            if line := found[1].strip().strip("\ufeff\x1a"):
                yield f"line {number}", line

    @cached_property
    def first_lines(self) -> list[str]:
        return [line for _, line in islice(self.lines(), _SAMPLE_LINES)]

    @property
    def is_untyped(self) -> bool:
        """Whether the name says nothing about the format."""
        return self.suffix in ("", ".txt")

    @cached_property
    def looks_like_json(self) -> bool:
        return self.suffix in _JSON_SUFFIXES or bool(_JSON_START.match(self.text))

    @cached_property
    def document(self) -> Any:
        """The whole file as one JSON value, or None if it is not one."""
        try:
            return parse_json(self.text) if self.looks_like_json else None
        except InvalidError:
            return None

    @cached_property
    def sample(self) -> list[Fields]:
        """The first few JSON objects, to tell the format by."""
        if isinstance(self.document, list):
            return [
                Fields(each) for each in self.document[:_SAMPLE_LINES] if isinstance(each, dict)
            ]
        lines = self.first_lines if self.looks_like_json else []
        return [Fields(value) for line in lines if (value := _object_or_none(line))]

    def fields(self, values: object) -> Fields:
        return Fields(values, self.date_order)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InvalidError(f"the file is over the limit of {limit // MEGABYTE} MB; split it")


def check_decoded(text: str) -> None:
    if _UNDECODED.search(text):
        raise InvalidError("it is not valid UTF-8; save the file as UTF-8")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InvalidError(f"not valid JSON ({cause} at {line}column {error.colno})") from None
    except RecursionError:
        raise InvalidError("the JSON is nested too deeply") from None
    except ValueError:
        raise InvalidError("the JSON holds a number that is too long") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    return values if len(values) == len(pairs) else keeping_repeats(pairs)


def _unzipped(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidError(f"the compressed file is damaged ({error})") from None


def _decoded(data: bytes) -> str:
    """Decode a file's bytes.

    Bytes that are not UTF-8 stay in the text, so that only the lines that hold them are lost.
    """
    text = decode(data, "the file", errors="surrogateescape").unix_text
    if "\0" in text[:1000] and _UNDECODED.search(text):
        raise InvalidError("this is not a text file, or its encoding is damaged")
    return text


def _unfenced(text: str) -> str:
    """Take off a code fence around the whole text.

    Data copied from a chat comes inside a code fence. Line numbers stay as they were.
    """
    opening = _FENCE.match(text)
    if not opening or not (rest := text[opening.end() :].rstrip()).endswith("\n```"):
        return text
    return "\n" * opening[0].count("\n") + rest.removesuffix("```")


def _object_or_none(line: str) -> dict[str, Any] | None:
    try:
        value = parse_json(line)
    except InvalidError:
        return None
    return value if isinstance(value, dict) else None
