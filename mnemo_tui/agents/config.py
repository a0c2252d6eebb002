"""Another program's JSON or TOML configuration, held in memory while we edit it."""

from pathlib import Path
from types import ModuleType
from typing import Any, Self, TypeVar

from mnemo_tui.agents import jsonc
from mnemo_tui.agents.jsonc import Keys
from mnemo_tui.core.errors import InvalidError
from mnemo_tui.files.atomic import read_if_present
from mnemo_tui.files.text import decode

T = TypeVar("T", dict[str, Any], list[Any])

_MISSING = object()


class AgentConfig:
    """An agent's config file, edited in memory.

    It raises `InvalidError` for content that cannot be edited safely.
    """

    def __init__(self, path: Path, data: bytes | None) -> None:
        self.path = path
        self._syntax = _syntax_of(path)
        self._found = data
        self._decoded = decode(data or b"", path)
        self._blank = "{}\n" if self._syntax is jsonc else ""
        self._start = self._text = self._decoded.text if self._decoded.text.strip() else self._blank
        self._values = self._parsed()

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a config. A file that is missing gives an empty one."""
        return cls(path, read_if_present(path))

    @property
    def data(self) -> bytes | None:
        """The file's content after the edits so far."""
        return self._found if self._text == self._start else self._decoded.encode(self._text)

    @property
    def is_blank(self) -> bool:
        return self._text.strip() == self._blank.strip()

    def get(self, keys: Keys, default: Any = None) -> Any:
        value = self._values
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return default
        return value

    def container(self, keys: Keys, kind: type[T]) -> T:
        """The object or array at `keys`; an empty one if there is none."""
        if keys:
            self.container(keys[:-1], dict)
        found = self.get(keys, kind())
        if not isinstance(found, kind):
            place = ".".join(map(str, keys)) or "the top level"
            raise self._unusable(f"{place} is not {'an array' if kind is list else 'an object'}")
        return found

    def put(self, keys: Keys, value: Any) -> None:
        if self.get(keys, _MISSING) != value:
            self._edit("put", keys, value)
        if self.get(keys, _MISSING) != value:
            raise self._unusable("its layout is one that mnemo cannot edit")

    def remove(self, keys: Keys) -> None:
        self._edit("remove", keys)

    def _edit(self, operation: str, *arguments: Any) -> None:
        try:
            self._text = getattr(self._syntax, operation)(self._text, *arguments)
        except ValueError as error:
            raise self._unusable(str(error)) from None
        self._values = self._parsed()

    def _parsed(self) -> Any:
        try:
            return self._syntax.parse(self._text)
        except ValueError as error:
            raise self._unusable(str(error)) from None
        except RecursionError:
            raise self._unusable("it is nested too deeply") from None

    def _unusable(self, cause: str) -> InvalidError:
        return InvalidError(f"{self.path} was left as it is: {cause}; correct it and try again")


def table_in(path: Path, key: str) -> dict[str, Any]:
    """Read one table of a config. A file that is missing or broken sets nothing."""
    try:
        return AgentConfig.read(path).container((key,), dict)
    except (OSError, InvalidError):
        return {}


def _syntax_of(path: Path) -> ModuleType:
    if path.suffix != ".toml":
        return jsonc
    from mnemo_tui.agents import toml

    return toml
