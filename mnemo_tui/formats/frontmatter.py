"""The YAML between two `---` lines at the top of a Markdown file."""

import re
from typing import Any

import yaml

_FRONTMATTER = re.compile(
    r"\s*---[ \t]*\n(?=[\w-]+:)(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M
)
_SETTING = re.compile(r"^[ \t]*([\w-]+):[ \t]*(.*)", re.MULTILINE)


def split(text: str) -> tuple[dict[str, Any], str]:
    """The settings, and the text with blank lines in their place."""
    found = _FRONTMATTER.match(text)
    if not found:
        return {}, text
    return _settings(found[1]), "\n" * found[0].count("\n") + text[found.end() :]


def _settings(block: str) -> dict[str, Any]:
    if isinstance(settings := _yaml(block), dict):
        return settings
    # Cursor's `globs: *.ts`, or a description with a colon in it, is common and is not YAML.
    return {name: _value(spelling) for name, spelling in _SETTING.findall(block)}


def _value(spelling: str) -> Any:
    value = _yaml(spelling) if spelling.startswith(("[", '"', "'")) else None
    return value if isinstance(value, list | str) else spelling


def _yaml(text: str) -> Any:
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
