"""Starts, lists and stops the following of files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mnemo_tui.agents import loadout
from mnemo_tui.agents.catalog import AGENTS
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.formats import markdown
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer import importers, sources
from mnemo_tui.services.transfer.following import lines, reading
from mnemo_tui.services.transfer.following.changes import MISSING, stamp_of
from mnemo_tui.services.transfer.places import name_from, project_at
from mnemo_tui.services.transfer.sources import ReadFile
from mnemo_tui.services.transfer.writer import Writer
from mnemo_tui.store import followed as rows
from mnemo_tui.store.followed import Copy, Followed


@dataclass(frozen=True)
class FollowedPath:
    """A followed file or folder, as the user sees it."""

    path: Path
    is_folder: bool
    memories: int
    is_missing: bool
    trouble: str


class NewFollowing:
    """The following that one import starts. It asks git at the start, so that no write waits."""

    def __init__(
        self, mnemo: Mnemo, imported: Path, files: Sequence[ReadFile], follow: bool | None
    ) -> None:
        """Choose the files to follow.

        Without `follow`, it takes the instruction files, the notes, and what is followed.
        """
        self._mnemo = mnemo
        able = [each for each in files if each.format in importers.FOLLOWABLE]
        known = {each.path for each in listed(mnemo)} if able else set()
        loaded_in = cache(_loaded_in)
        self.files = {
            each
            for each in (able if follow is not False else ())
            if follow
            or each.path in known
            or _is_for_agents(each)
            or each.path.resolve() in loaded_in(each.path.parent)
        }
        self._unwanted = imported if follow is False else None
        self._folders = {
            folder
            for each in self.files
            for folder in each.path.parents
            if folder.is_relative_to(imported) and (follow or _holds_notes(folder, each))
        }
        folders = self._folders | {each.path.parent for each in self.files}
        self._homes = {each: _home(mnemo, each) for each in folders}
        self._positions = {each: reading.position_of(each / "any") for each in self._homes}
        self._started: list[int] = []

    def bring(self, writer: Writer, file: ReadFile) -> None:
        """Import one of `self.files`. What a followed file no longer says is retired."""
        followed = self._follow(writer, file.path, is_folder=False)
        lines.bring(writer, followed, file.entries, before=None)
        copy = Copy(followed.id, file.path, file.stamp)
        reading.record(
            self._mnemo, copy, self._positions[file.path.parent], lines.keys_of(file.entries)
        )
        writer.report.followed.append(str(file.path))

    def finish(self, writer: Writer) -> None:
        """Follow the folders too, and tie it all to the import, so that undoing that ends it."""
        if self._unwanted:
            _stop(self._mnemo, self._unwanted)
        for folder in self._folders:
            followed = self._follow(writer, folder, is_folder=True)
            # With no stamp it is listed once more, for its empty subfolders and any late file.
            reading.record(self._mnemo, Copy(followed.id, folder, ""), self._positions[folder], ())
        for each in self._started:
            rows.set_change(self._mnemo.db, each, writer.change.id)

    def _follow(self, writer: Writer, path: Path, is_folder: bool) -> Followed:
        project, root = self._homes[path if is_folder else path.parent]
        name, forced = name_from(root, path), writer.places.forced
        scope = forced and access.scope_to_write(self._mnemo, forced)
        known = rows.find(self._mnemo.db, project, name)
        if known and known.scope == scope:
            return known
        started = rows.start(self._mnemo.db, Followed(0, project, name, is_folder, scope, None))
        self._started.append(started.id)
        return started


def listed(mnemo: Mnemo) -> list[FollowedPath]:
    """List each copy of what is followed. A copy that is gone shows only if all are."""
    found = []
    for followed in rows.all_followed(mnemo.db):
        copies = rows.copies(mnemo.db, followed.id)
        present = [each for each in copies if stamp_of(each.path) != MISSING]
        count = rows.count_memories(mnemo.db, followed.id)
        found += [
            FollowedPath(each.path, followed.is_folder, count, not present, each.trouble)
            for each in present or copies[:1]
        ]
    return sorted(found, key=lambda each: each.path)


def stop(mnemo: Mnemo, path: Path) -> list[Path]:
    """Stop following a file, or a folder with all that is in it. The memories stay."""
    with mnemo.db.write():
        stopped = _stop(mnemo, sources.located(path))
    if not stopped:
        raise NotFoundError(f"{path} is not followed; `mnemo import --following` lists what is")
    return stopped


def _stop(mnemo: Mnemo, path: Path) -> list[Path]:
    followed = {each.id for each in rows.all_followed(mnemo.db)}
    copies = (each for each in rows.copies(mnemo.db) if each.followed_id in followed)
    inside = [each for each in copies if each.path.is_relative_to(path)]
    for each in inside:
        rows.stop(mnemo.db, each.followed_id)
    return [each.path for each in inside]


def _home(mnemo: Mnemo, folder: Path) -> tuple[str, Path | None]:
    project, root = project_at(mnemo, folder)
    return (project and projects.register(mnemo.at(folder))) or GLOBAL, root


def _holds_notes(folder: Path, file: ReadFile) -> bool:
    is_auto_memory = file.format == importers.AUTO_MEMORY and folder == file.path.parent
    return is_auto_memory or markdown.is_rules_folder(folder)


def _is_for_agents(file: ReadFile) -> bool:
    """Whether its name or its form shows that agents read the file or write it."""
    path = file.path
    if file.format == importers.AUTO_MEMORY or markdown.is_rules_file(path):
        return True
    names = (name for each in AGENTS for tier in each.project_instructions for name in tier)
    return any(map(path.match, names))


def _loaded_in(folder: Path) -> set[Path]:
    """Find the files that some agent loads in a folder, those behind `@` imports included."""
    loaded = (each for agent in AGENTS for each in loadout.standing_files(agent, folder))
    return {each.path.resolve() for each in loaded if each.path}
