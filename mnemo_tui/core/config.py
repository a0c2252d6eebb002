"""The settings and their defaults. docs/configuration.md describes each one."""

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from mnemo_tui.core.errors import ConfigError


class ModelSettings(NamedTuple):
    name: str = "Xenova/all-MiniLM-L6-v2"


class RecallSettings(NamedTuple):
    emotion: bool = True
    narrative: bool = True
    half_life_days: int = 60


class HookSettings(NamedTuple):
    brief_chars: int = 6000
    recall: bool = True
    recall_items: int = 5
    recall_chars: int = 2500
    capture: bool = True


class SyncSettings(NamedTuple):
    watch: bool = True
    block_chars: int = 8000


class ReminderSettings(NamedTuple):
    predictions: bool = True


class LlmSettings(NamedTuple):
    base_url: str = ""
    model: str = ""
    api_key_env: str = "MNEMO_LLM_API_KEY"
    timeout_seconds: float = 10.0
    agent: str = ""
    daily_calls: int = 30


class RemoteSettings(NamedTuple):
    background: bool = False
    interval_minutes: float = 10.0


class BackupSettings(NamedTuple):
    automatic: bool = True
    keep: int = 7


class AppSettings(NamedTuple):
    theme: str = "mnemo"


class Config(NamedTuple):
    """All of mnemo's settings.

    They are named tuples throughout, which cost a hook far less to define than dataclasses.
    """

    model: ModelSettings = ModelSettings()
    recall: RecallSettings = RecallSettings()
    hooks: HookSettings = HookSettings()
    sync: SyncSettings = SyncSettings()
    reminders: ReminderSettings = ReminderSettings()
    llm: LlmSettings = LlmSettings()
    remote: RemoteSettings = RemoteSettings()
    backup: BackupSettings = BackupSettings()
    app: AppSettings = AppSettings()
    keys: Mapping[str, str] = MappingProxyType({})
    """The app's remapped keys, by action."""


Value = bool | int | float | str

_KEYS = "keys"
_EXPECTED = {
    bool: "true or false",
    int: "a whole number above 0",
    float: "a number above 0",
    str: "text in quotes",
}
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def flatten(config: Config) -> dict[str, Value]:
    """Every setting under its dotted name."""
    return {
        f"{section}.{name}": value
        for section, table in config._asdict().items()
        for name, value in (table if section == _KEYS else table._asdict()).items()
    }


def from_tables(tables: Mapping[str, Any]) -> Config:
    """Check a parsed config.toml and lay it over the defaults."""
    config = Config()
    for section, table in tables.items():
        if not isinstance(table, Mapping):
            raise ConfigError(f"{section} stands outside any [section]")
        values = {name: _checked(f"{section}.{name}", value) for name, value in table.items()}
        if section == _KEYS:
            config = config._replace(keys=values)
        elif values:
            config = config._replace(**{section: getattr(config, section)._replace(**values)})
    return config


def parse_value(key: str, spelling: str) -> Value:
    """The value that someone means by typing `spelling` for this setting."""
    kind = kind_of(key)
    try:
        value = _TRUTH[spelling.lower()] if kind is bool else kind(spelling)
    except (KeyError, ValueError):
        value = spelling
    checked: Value = _checked(key, value)
    return checked


def kind_of(key: str) -> type[Value]:
    if key.startswith(f"{_KEYS}."):
        return str
    defaults = flatten(Config())
    if key not in defaults:
        import difflib

        close = difflib.get_close_matches(key.lower(), defaults, n=1)
        hint = f"did you mean {close[0]}?" if close else "docs/configuration.md lists them all"
        raise ConfigError(f"unknown setting {key}; {hint}")
    return type(defaults[key])


def _checked(key: str, value: Any) -> Any:
    kind = kind_of(key)
    if kind is float and type(value) is int:
        value = float(value)
    out_of_range = type(value) in (int, float) and not 0 < value < math.inf
    if out_of_range or type(value) is not kind:
        quoted = ", without quotes" if isinstance(value, str) else ""
        raise ConfigError(f"{key} must be {_EXPECTED[kind]}{quoted}, not {value!r}")
    return value
