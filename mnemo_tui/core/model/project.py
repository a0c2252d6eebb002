"""How a project is recognised, wherever it is checked out."""

import re
from dataclasses import dataclass
from itertools import chain, count

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.limits import MAX_NAME, check_text
from mnemo_tui.core.safety.secrets import refuse_secrets

ALL_SCOPES = "all"
THIS_PROJECT = "project"


@dataclass(frozen=True)
class Project:
    """A project, with every remote, root commit and folder that it has been known by."""

    name: str
    remotes: tuple[str, ...] = ()
    root_commits: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()

    @property
    def is_unclaimed(self) -> bool:
        """Whether it is known by name alone. The first repository of that name then adopts it."""
        return not (self.remotes or self.root_commits or self.paths)


def normalise_remote(url: str) -> str:
    """One spelling for the ssh, scp and https addresses of a repository, without credentials."""
    address = url.strip().replace("\\", "/")
    if hosted := re.fullmatch(r"[\w+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/(.*)", address):
        address = f"{hosted[1]}/{hosted[2]}".lower()
    elif scp := re.fullmatch(r"(?:[^/@]*@)?([^/:]{2,}):(?!//)/?(.*)", address):
        address = f"{scp[1]}/{scp[2]}".lower()
    return address.removeprefix("file://").rstrip("/").removesuffix(".git").rstrip("/")


def is_reserved(name: str) -> bool:
    return name.lower() in (GLOBAL, ALL_SCOPES, THIS_PROJECT)


def check_name(name: str) -> None:
    check_text(name, "project name", MAX_NAME)
    refuse_secrets(name)
    if is_reserved(name):
        raise InvalidError(f"{name!r} cannot name a project; choose another name")
    if not name.isprintable():
        raise InvalidError("a project name cannot hold line breaks or control characters")


def is_same(local: Project, foreign: Project) -> bool:
    """Whether a project from an export or another machine is this one."""
    if local.remotes and foreign.remotes:
        return bool(set(local.remotes) & set(foreign.remotes))
    if local.root_commits and foreign.root_commits:
        return bool(set(local.root_commits) & set(foreign.root_commits))
    same_name = local.name == foreign.name
    return bool(set(local.paths) & set(foreign.paths)) or (foreign.is_unclaimed and same_name)


def adoptable(known: list[Project], name: str) -> str | None:
    """Find a project that is only a name so far. Another tool's import may have lowered it."""
    return next((each for each in (name, name.lower()) if Project(each) in known), None)


def free_name(known: list[Project], name: str, owner: str) -> str:
    """Choose the first of `name`, `owner/name`, `name-2` and so on that no project has."""
    taken = {each.name for each in known}
    candidates = chain([name], [f"{owner}/{name}"] * bool(owner), (f"{name}-{n}" for n in count(2)))
    return next(each for each in candidates if each and each not in taken and not is_reserved(each))
