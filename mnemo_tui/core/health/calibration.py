"""The facts that a project's files state, and whether a memory agrees with them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from mnemo_tui.core.display import counted, one_line
from mnemo_tui.core.model.limits import MAX_TEXT
from mnemo_tui.core.model.memory import Memory

TAG_PREFIX = "calibrated:"

_DESCRIPTION_LENGTH = 300
_LISTING_LENGTH = MAX_TEXT - 300
_NUMBER = r"\d{1,9}(?:\.\d{1,9}){0,3}"
_CLAIM = re.compile(
    r"(?<![\w@/.-])(?P<name>[a-z@][\w@/.-]{0,80})"
    r"`?(?: is)?(?: (?:pinned|locked|held))?(?: at| to)?(?: version)?(?: is)?"
    r"(?: ?的?(?:版本号?[是为]?|(?:版本)?[固锁]定[在为到]?) ?| ?== ?|[ @])`?v?"
    rf"(?P<version>{_NUMBER})(?![\w%]|\.\w)",
    re.IGNORECASE | re.ASCII,
)
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_MANAGER_CLAIM = re.compile(
    r"(?:(?:project|repo|we) uses? |manager is |(?:项目使?用|包管理器[是用]) ?)"
    rf"({'|'.join(_MANAGERS)})(?= ?(?:$|[.,;。，]|as\b|for (?:dep|pack)|管理))",
    re.IGNORECASE,
)
_BOUND = re.compile(rf"(>=?|<=?|!=|~=|\^|~|==?)?\s?v?({_NUMBER})")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    name: str
    version: str
    description: str
    tools: dict[str, str]
    """The language and package manager, each with the versions that it may have."""
    dependencies: dict[str, str]
    development: dict[str, str]
    commands: tuple[str, ...]

    @property
    def versions(self) -> dict[str, str]:
        """The versions of everything named, by lower-case name."""
        own = dict.fromkeys((self.name, "project", "version"), self.version)
        named = self.development | self.dependencies | self.tools | own
        return {_plain(name): version for name, version in named.items() if version}


def manifest_facts(file: str, manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Each fact as its topic and its text."""
    if manifest.name:
        version = f", version {manifest.version}" if manifest.version else ""
        about = one_line(manifest.description, _DESCRIPTION_LENGTH)
        described = f": {about}" if about else ""
        yield "package", f"The package in {file} is {manifest.name}{version}{described}"
    listings = {
        "tools": (f"{file} asks for", _versioned(manifest.tools)),
        "dependencies": (f"The dependencies in {file} are", _versioned(manifest.dependencies)),
        "development": (
            f"Development tools and extras in {file}:",
            _versioned(manifest.development),
        ),
        "scripts": (f"Scripts defined by {file}:", manifest.commands),
    }
    for topic, (opening, items) in listings.items():
        if items:
            yield topic, f"{opening} {_listed(items)}"


def tag_of(memory: Memory) -> str | None:
    """The tag that names the file and topic of a memory that calibration keeps."""
    return next((tag for tag in memory.tags if tag.startswith(TAG_PREFIX)), None)


def folder_fact(folder: str, entries: list[str]) -> str:
    return f"The {folder}/ folder holds {counted(len(entries), 'entry')}: {_listed(entries)}"


def corrected(text: str, versions: Mapping[str, str]) -> str | None:
    """The text with the manifests' versions and package manager, or None if it states neither."""
    managed = _with_package_manager(text, versions)
    return _with_versions(managed or text, versions) or managed


def claimed_versions(text: str, versions: Mapping[str, str]) -> dict[str, bool]:
    """Find the names that the text gives a version for, and whether the manifest allows each."""
    claims = (each for each in _CLAIM.finditer(text) if _is_version_claim(each, versions))
    found: dict[str, bool] = {}
    for claim in claims:
        name = _plain(claim["name"])
        found[name] = found.get(name, False) or _agrees(claim["version"], versions[name])
    return found


def _with_package_manager(text: str, versions: Mapping[str, str]) -> str | None:
    declared = [name for name in _MANAGERS if name in versions]
    claim = _MANAGER_CLAIM.search(text)
    if claim is None or len(declared) != 1:
        return None
    if claim[1].lower() == declared[0]:
        return text
    return text[: claim.start(1)] + declared[0] + text[claim.end(1) :]


def _with_versions(text: str, versions: Mapping[str, str]) -> str | None:
    claims = [each for each in _CLAIM.finditer(text) if _is_version_claim(each, versions)]
    for claim in reversed(claims):
        allowed = versions[_plain(claim["name"])]
        if not _agrees(claim["version"], allowed):
            current = _allowed_version(allowed, parts=claim["version"].count(".") + 1)
            if current is None:
                return None
            text = text[: claim.start("version")] + current + text[claim.end("version") :]
    return text if claims else None


def _allowed_version(allowed: str, parts: int) -> str | None:
    """Find a version that a range both names and allows, which `<3.13` does not."""
    named = (".".join(bound.split(".")[:parts]) for _, bound in _BOUND.findall(allowed))
    return next((version for version in named if _agrees(version, allowed)), None)


def _is_version_claim(claim: re.Match[str], versions: Mapping[str, str]) -> bool:
    """Tell whether the number after a name is its version.

    In "pytest 4 times" and "requests 30 seconds apart", a word that is no version's follows.
    """
    rest = claim.string[claim.end() :]
    stands_alone = re.match(r" ?(?:$|[^\w ]|(?:and|with|for|on|in|as|or|to)\b|[和与的])", rest)
    name, is_dotted = _plain(claim["name"]), "." in claim["version"]
    if name == "version":
        return claim.start() <= len("The current ") and is_dotted and name in versions
    return name in versions and bool(is_dotted or stands_alone)


def _agrees(version: str, allowed: str) -> bool:
    stated = _parts(version)
    return any(
        all(_within(stated, operator, _parts(bound)) for operator, bound in _BOUND.findall(option))
        for option in allowed.split("||")
    )


def _within(stated: tuple[int, ...], operator: str, bound: tuple[int, ...]) -> bool:
    """Tell whether a stated version meets a bound.

    `18` stands for any 18.x, so the two are compared only as far as both go.
    """
    own, other = stated[: len(bound)], bound[: len(stated)]
    if operator in ("^", "~", "~="):
        fixed = {"^": 1 if bound[0] else 2, "~": 2, "~=": max(1, len(bound) - 1)}[operator]
        return own >= other and own[:fixed] == other[:fixed]
    if operator.startswith(">"):
        return own >= other
    if operator.startswith("<"):
        return own <= other if operator == "<=" else stated < bound
    return operator == "!=" or own == other


def _parts(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def _plain(name: str) -> str:
    return name.lower().removesuffix(".js")


def _versioned(versions: Mapping[str, str]) -> list[str]:
    return [f"{name} {version}".strip() for name, version in sorted(versions.items())]


def _listed(items: Iterable[str]) -> str:
    return one_line(", ".join(items), _LISTING_LENGTH)
