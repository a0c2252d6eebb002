"""Reading and changing config.toml."""

from mnemo_tui.agents import catalog
from mnemo_tui.core import config
from mnemo_tui.core.config import Value
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.files.config_file import ConfigFile
from mnemo_tui.services.context import Mnemo


def current(mnemo: Mnemo) -> dict[str, Value]:
    return config.flatten(mnemo.config)


def get(mnemo: Mnemo, key: str) -> Value:
    config.kind_of(key)
    return current(mnemo).get(key, "")


def change(mnemo: Mnemo, key: str, spelling: str) -> Value:
    refuse_secrets(spelling)
    value = config.parse_value(key, spelling)
    if key == "llm.agent" and value:
        value = catalog.language_model(spelling).name
    ConfigFile(mnemo.paths.config).write(key, value)
    return value


def reset(mnemo: Mnemo, key: str) -> None:
    """Remove a setting from the file, even one that this version does not know."""
    ConfigFile(mnemo.paths.config).write(key, None)
