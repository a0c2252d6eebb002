"""Reads the shape that engram and claude-mem share: observations, beside lists of other things.

Each tool has the same lists as tables of its database and as keys of its export.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats import unread
from mnemo_tui.formats.records import Entry, Omission, numbered
from mnemo_tui.formats.source import ImportSource, parse_json

_OBSERVATIONS = "observations"


class OtherList(NamedTuple):
    """A list that holds no memories."""

    key: str
    table: str
    description: str


class ObservationLists:
    def __init__(self, source: ImportSource, tool: str, others: Sequence[OtherList]) -> None:
        if source.is_database:
            keys = {_OBSERVATIONS: _OBSERVATIONS} | {each.table: each.key for each in others}
            document = {keys[table]: rows for table, rows in source.tables(*keys).items()}
        else:
            document = source.document or parse_json(source.text)
        if isinstance(document, list):
            document = {_OBSERVATIONS: document}
        if not isinstance(document, dict) or _OBSERVATIONS not in document:
            raise InvalidError(f"it has no observations, so it is not {tool}'s")
        self._source, self._others = source, others
        self.lists = source.fields(document)

    def entries(self, read: unread.Read, not_kept: Collection[str] = ()) -> Iterator[Entry]:
        """Read each observation, and report everything else."""
        observations = numbered(self.lists.items(_OBSERVATIONS), "observation")
        yield from unread.read_objects(self._source, observations, read, not_kept)
        for each in self._others:
            if count := len(self.lists.items(each.key)):
                yield Entry(f"{each.key}: {count:,}", Omission(each.description))
        yield from unread.rest_of_document(self.lists, not_kept)
