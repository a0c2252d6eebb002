"""What the manifests of Python, JavaScript, Rust and Go say about a project."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.health.calibration import Manifest
from mnemo_tui.files.text import decode

Table = Mapping[str, Any]

_REQUIREMENT = re.compile(r"\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*([^;]*)")
_CONSTRAINT = re.compile(r"[\s\d.,*^~<>=!|vx-]+")


def read_manifest(path: Path) -> Manifest:
    text = decode(path.read_bytes(), path.name).unix_text
    try:
        return READERS[path.name](text)
    except (ValueError, RecursionError) as error:
        raise InvalidError(f"{path.name} cannot be read ({error}); correct it") from None


def _pyproject(text: str) -> Manifest:
    document = tomllib.loads(text)
    project, poetry = _table(document, "project"), _table(document, "tool", "poetry")
    required = _requirements(project.get("dependencies")) | _versions(poetry, "dependencies")
    python = required.pop("python", "") or _text(project, "requires-python")
    extras = _table(project, "optional-dependencies"), _table(document, "dependency-groups")
    development = _versions(poetry, "group", "dev", "dependencies")
    for group in (each for table in extras for each in table.values()):
        development |= _requirements(group)
    commands = _table(project, "scripts") or _table(poetry, "scripts")
    return _manifest(project or poetry, {"Python": python}, required, development, commands)


def _package_json(text: str) -> Manifest:
    package = json.loads(text)
    if not isinstance(package, dict):
        raise ValueError("it holds no object")
    manager, _, version = _text(package, "packageManager").partition("@")
    tools = {"Node": _text(package, "engines", "node"), manager: version.partition("+")[0]}
    required, development = (_versions(package, key) for key in ("dependencies", "devDependencies"))
    return _manifest(package, tools, required, development, _table(package, "scripts"))


def _cargo(text: str) -> Manifest:
    document = tomllib.loads(text)
    inherited = _table(document, "workspace", "package")
    own = {key: value for key, value in _table(document, "package").items() if _is_text(value)}
    package = {**inherited, **own}
    tools = {"Rust": _text(package, "rust-version"), "edition": _text(package, "edition")}
    required = _versions(document, "dependencies")
    required |= _versions(document, "workspace", "dependencies")
    return _manifest(package, tools, required, _versions(document, "dev-dependencies"), {})


def _go_mod(text: str) -> Manifest:
    found: dict[str, list[list[str]]] = {"module": [], "go": [], "require": []}
    block = ""
    for line in text.splitlines():
        words = line.partition("//")[0].split()
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[1:] else ""
        elif words and "// indirect" not in line:
            directive, *arguments = [block, *words] if block else words
            found.setdefault(directive, []).append(arguments)
    name, go = ("".join(found[key][0]) if found[key] else "" for key in ("module", "go"))
    required = {each[0]: each[1] for each in found["require"] if len(each) == 2}
    return _manifest({"name": name}, {"Go": go}, required, {}, {})


def _requirements_txt(text: str) -> Manifest:
    lines = (line.partition("#")[0].rstrip("\\ ") for line in text.splitlines())
    named = [line for line in lines if line[:1].isalnum() and "://" not in line]
    return _manifest({}, {}, _requirements(named), {}, {})


READERS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "requirements.txt": _requirements_txt,
}


def _manifest(
    package: Table,
    tools: dict[str, str],
    required: dict[str, str],
    development: dict[str, str],
    commands: Table,
) -> Manifest:
    return Manifest(
        name=_text(package, "name"),
        version=_text(package, "version"),
        description=_text(package, "description"),
        tools={name: version for name, version in tools.items() if version},
        dependencies=required,
        development=development,
        commands=tuple(commands),
    )


def _at(table: object, *keys: str) -> object:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _table(table: Table, *keys: str) -> Table:
    value = _at(table, *keys)
    return value if isinstance(value, dict) else {}


def _text(table: Table, *keys: str) -> str:
    value = _at(table, *keys)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _versions(table: Table, *keys: str) -> dict[str, str]:
    entries = _table(table, *keys)
    return {
        name: _constraint(_text(entries, name) or _text(entries, name, "version"))
        for name in entries
    }


def _requirements(lines: object) -> dict[str, str]:
    texts = filter(_is_text, lines) if isinstance(lines, list) else ()
    return {found[1]: _constraint(found[2]) for found in map(_REQUIREMENT.match, texts) if found}


def _constraint(spelling: str) -> str:
    """A range of versions. A URL or a path in its place may hold a credential, and is left out."""
    return spelling.strip() if _CONSTRAINT.fullmatch(spelling) else ""
