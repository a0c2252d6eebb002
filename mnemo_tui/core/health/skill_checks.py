"""A SKILL.md against the Agent Skills format."""

import re
from collections.abc import Iterator
from typing import Any

from mnemo_tui.core.health.file_checks import Fault

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}


def faults(text: str, folder: str | None) -> Iterator[Fault]:
    """Find what is wrong with a skill's frontmatter.

    `folder` is the name of the skill's folder, if it has one of its own.
    """
    import yaml

    found = _FRONTMATTER.match(text)
    if found is None:
        yield 1, "does not begin with a name and a description between two `---` lines"
        return
    try:
        settings = yaml.load(found[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        yield mark.line + 2 if mark else 1, "is not valid YAML; quote a value that holds `: `"
        return
    for key, message in _field_faults(settings if isinstance(settings, dict) else {}, folder):
        place = re.search(rf"^{key}\b", found[0], re.MULTILINE)
        yield found[0].count("\n", 0, place.start() if place else 0) + 1, message


def _field_faults(settings: dict[str, Any], folder: str | None) -> Iterator[tuple[str, str]]:
    for key, longest in _LONGEST.items():
        value = settings.get(key, "")
        if not isinstance(value, str):
            yield key, f"has a {key} that is not plain text; quote it"
        elif not value.strip() and key != "compatibility":
            yield key, f"has no {key}"
        elif (length := len(value.strip())) > longest:
            yield key, f"has a {key} of {length:,} characters, and the limit is {longest:,}"
    if isinstance(name := settings.get("name"), str) and name.strip():
        if not _NAME.fullmatch(name) or name != name.lower():
            yield "name", "has a name that is not lower-case letters, digits and single hyphens"
        elif folder and name != folder:
            yield "name", f"has the name {name}, which must be that of its folder, {folder}"
    if not isinstance(settings.get("metadata") or {}, dict):
        yield "metadata", "has metadata that is not a map of names to values"
