"""What may go to a remote, and what must be kept back or taken off it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePath
from typing import NamedTuple, Self

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import Project
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.model.source import Source
from mnemo_tui.core.safety.secrets import find_secret

ORIGIN_FIELDS = ("author", "session", "created_at", "updated_at", "period", "event")
"""What travels of a memory beside its revisions."""

_MAX_URL = 2000
_PASSWORD = re.compile(r"[\w+.-]+://[^/@:]*:[^/]*@|https?://[^/@]{32,}@", re.IGNORECASE)
_LOCAL_PATH = re.compile(r"[/.~]|[A-Za-z]:")


class ItemKind(StrEnum):
    MEMORY = "memories"
    CHECKPOINT = "checkpoints"


class Item(NamedTuple):
    """One thing that machines exchange."""

    kind: ItemKind
    uuid: str


@dataclass(frozen=True)
class SharedHistory:
    """A memory's history, cut after the last revision that may not leave this machine."""

    kept_back: Sequence[Revision]
    shared: Sequence[Revision]

    @classmethod
    def of(cls, history: Sequence[Revision]) -> Self:
        cut = max((place + 1 for place, each in enumerate(history) if not _leaves(each)), default=0)
        return cls(history[:cut], history[cut:])

    @property
    def withdrawn(self) -> list[str]:
        """The revisions that other machines may hold from before the memory was kept back."""
        return [each.uuid for each in self.kept_back if each.state.privacy.may_leave]

    def must_withdraw(self, published: set[str]) -> bool:
        return not published.isdisjoint(self.withdrawn)

    def to_build_on(self, published: set[str]) -> Sequence[Revision] | None:
        """The revisions that the remote's are merged with, or None to leave the remote's alone.

        A memory that was just made private takes in the last edits from elsewhere, since they are
        about to go from the remote. After that it hears no more.
        """
        if self.must_withdraw(published):
            return None if self.shared else self.kept_back
        return self.shared if self.shared or not self.kept_back else None

    def outgoing(self) -> list[Revision]:
        """The shared revisions, with no trace of those before them or of local folders."""
        uuids = {each.uuid for each in self.shared}
        return [
            replace(
                each,
                parent=each.parent if each.parent in uuids else None,
                merged=each.merged if each.merged in uuids else None,
                author=without_folders(each.author),
            )
            for each in self.shared
        ]


def origin_of(memory: Memory) -> Origin:
    origin = Origin(uuid=memory.uuid, **{name: getattr(memory, name) for name in ORIGIN_FIELDS})
    return replace(origin, author=without_folders(memory.author), source=_portable_source(memory))


def _portable_source(memory: Memory) -> Source:
    """Leave out local paths and the user's own words. A folder's name keeps a memory to itself."""
    source, folder = memory.source, memory.only_folder
    return Source(
        folder=folder and PurePath(folder).name,
        branch=source.branch,
        commit=source.commit,
        package=memory.package,
    )


def with_origin(memory: Memory, origin: Origin) -> Memory:
    """The memory as another machine describes it. An author's folders stay."""
    ours = origin_of(memory)
    told = {name: getattr(origin, name) for name in ORIGIN_FIELDS}
    news = {name: value for name, value in told.items() if value != getattr(ours, name)}
    return replace(memory, **news)


def without_folders(author: str) -> str:
    """Drop the folders from an author's name.

    `file:/home/kim/CLAUDE.md` becomes `file:CLAUDE.md`.
    """
    kind, colon, name = author.partition(":")
    return kind + colon + re.split(r"[/\\]", name)[-1] if kind == "file" else author


def without_paths(project: Project) -> Project:
    hosted = tuple(each for each in project.remotes if not _LOCAL_PATH.match(each))
    return Project(project.name, hosted, project.root_commits)


def check_url(url: str) -> None:
    if not url or len(url) > _MAX_URL or not url.isprintable():
        raise InvalidError("give the address or path of a git repository, on one line")
    if url.startswith(("-", "ext::", "fd::")):
        raise InvalidError("git would take that as an option or a command; give a repository's URL")
    if _PASSWORD.match(url) or find_secret(url):
        raise RefusedError(
            "the URL holds a password or token, which mnemo will not store; "
            "leave it out, and let git's credential helper or an SSH key supply it"
        )


def _leaves(revision: Revision) -> bool:
    state = revision.state
    # A secret can be in a store that is older than the rule which finds it.
    return state.privacy.may_leave and not any(map(find_secret, state.texts))
