"""config.toml on disk."""

from pathlib import Path

from mnemo_tui.core.config import Config, Value, from_tables
from mnemo_tui.core.errors import ConfigError
from mnemo_tui.files.atomic import read_if_present, replace_file
from mnemo_tui.files.paths import make_private_folder
from mnemo_tui.files.text import Decoded, decode


class ConfigFile:
    """The settings in config.toml.

    It reads the file again whenever it has changed, so long-running processes follow edits.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._loaded: tuple[bytes | None, Config] = (None, Config())

    def read(self) -> Config:
        data = read_if_present(self.path)
        if data != self._loaded[0]:
            self._loaded = (data, self._parse(decode(data or b"", self.path)))
        return self._loaded[1]

    def write(self, key: str, value: Value | None) -> None:
        """Set one setting, or remove it with None. The user's comments stay."""
        import tomlkit

        data = read_if_present(self.path)
        decoded = decode(data or b"", self.path)
        try:
            document = tomlkit.parse(decoded.unix_text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise self._unusable(error) from None
        section, _, name = key.partition(".")
        if not isinstance(document.get(section), dict):
            document[section] = tomlkit.table()
        table = document.setdefault(section)
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value
        if not table:
            del document[section]
        make_private_folder(self.path.parent)
        text = tomlkit.dumps(document).replace("\n", decoded.newline)
        replace_file(self.path, decoded.encode(text), was=data, private=True)

    def _parse(self, decoded: Decoded) -> Config:
        import tomllib

        try:
            return from_tables(tomllib.loads(decoded.unix_text))
        except (tomllib.TOMLDecodeError, ConfigError, RecursionError) as error:
            raise self._unusable(error) from None

    def _unusable(self, error: Exception) -> ConfigError:
        return ConfigError(
            f"{self.path}: {error} (correct the file, or delete it for the defaults)"
        )
