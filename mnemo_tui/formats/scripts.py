"""The scripts that a Makefile, a justfile or a package.json defines."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

_MAKE_RULE = re.compile(r"^([^\s:=#][^:=#\n]*):(?!:?=)", re.MULTILINE)
_JUST_RECIPE = re.compile(r"^(?:alias +|mod\?? +|@)?([\w-]+)", re.MULTILINE)
_MADE_AT_RUN_TIME = re.compile(r"^[-s]?include\b.*\$|\$\(eval\b", re.MULTILINE)


class Runner(NamedTuple):
    kind: str
    """What it calls a script."""
    file: str
    patterns: tuple[str, ...]
    """The usual name of the file that defines them, and patterns for all of its names."""
    read: Callable[[str], set[str]]
    """Gives patterns for the scripts' names, in which `*` stands for any text."""


def _make_targets(text: str) -> set[str]:
    """List a Makefile's targets.

    Targets that make computes cannot be known without running it, so any word may be one.
    """
    text = text.replace("\\\n", " ")
    rules = " ".join(_MAKE_RULE.findall(text))
    if _MADE_AT_RUN_TIME.search(text):
        return {"*"}
    computed = re.findall(r"[\w-]+", " ".join(re.findall(r"=.*", text))) if "$" in rules else []
    return {*rules.replace("%", "*").split(), *computed}


def _just_recipes(text: str) -> set[str]:
    return set(_JUST_RECIPE.findall(text))


def _package_scripts(text: str) -> set[str]:
    try:
        return set(map(str, json.loads(text).get("scripts") or ()))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return {"*"}


RUNNERS = {
    "make": Runner(
        "target", "Makefile", ("[Mm]akefile", "GNUmakefile", "*.mk", "Makefile.*"), _make_targets
    ),
    "just": Runner("recipe", "justfile", ("[Jj]ustfile", ".justfile", "*.just"), _just_recipes),
} | dict.fromkeys(
    ("npm", "pnpm", "yarn", "bun"),
    Runner("script", "package.json", ("package.json",), _package_scripts),
)
