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
    try:
        settings = yaml.load(block, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        settings = None
    # Cursor's `globs: *.ts`, or a description with a colon in it, is common and is not YAML.
    return settings if isinstance(settings, dict) else dict(_SETTING.findall(block))
