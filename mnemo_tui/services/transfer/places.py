"""Decides the scope and the source of what an import brings."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mnemo_tui.agents.catalog import AGENTS, user_instruction_files
from mnemo_tui.core.display import printable
from mnemo_tui.core.model.actor import USER
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.project import THIS_PROJECT, Project, check_name
from mnemo_tui.core.model.source import NO_SOURCE, Source
from mnemo_tui.formats.records import Note
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import placing
from mnemo_tui.store import projects as project_rows


class Places:
    """Decides the scope and source of what is imported.

    It asks git what it needs to know at the start, so that no write waits for git.
    """

    def __init__(self, mnemo: Mnemo, forced: str | None, notes: Iterable[Note]) -> None:
        self._mnemo = mnemo
        self._keywords = {GLOBAL: GLOBAL, THIS_PROJECT: projects.current(mnemo) or GLOBAL}
        self._known = [each.name for each in projects.all_projects(mnemo)]
        self._known.append(self._keywords[THIS_PROJECT])
        self._renamed: dict[str, str] = {}
        self.forced = forced and self._keywords.get(forced.lower(), forced)
        if self.forced and self.forced != GLOBAL:
            check_name(self.forced)
        folders = {each.folder for each in notes if each.folder}
        self._folders = {each: self._source_at(each) for each in folders}

    def named(self, scope: str) -> str:
        """Give the scope here that a name in the file means.

        A project here is found in any letter case, since some tools lower its name.
        """
        if found := self.forced or self._keywords.get(scope.lower()) or self._renamed.get(scope):
            return found
        alike = (each for each in self._known if each.casefold() == scope.strip().casefold())
        return scope if scope in self._known else next(alike, scope)

    def placed(self, note: Note) -> Draft:
        """Give a note's draft its scope and its source."""
        origin = replace(note.draft.origin, source=self.source_of(note))
        return replace(note.draft, scope=self.named(self._scope_of(note)), origin=origin)

    def source_of(self, note: Note) -> Source:
        """Give a note's source.

        A file in the memory's own project is named from the root, as in every work tree.
        """
        if note.file is None or note.draft.origin.source != NO_SOURCE:
            return note.draft.origin.source
        source, root = self._folders[note.folder] if note.folder else (NO_SOURCE, None)
        return replace(source, file=name_from(root, note.file), line=note.line)

    def adopt(self, project: Project) -> bool:
        """Say whether the project is new. It gets another name if its own is taken here."""
        if self.forced:
            return False
        known = len(project_rows.all_projects(self._mnemo.db))
        self._renamed[project.name] = projects.adopt(self._mnemo, project)
        return len(project_rows.all_projects(self._mnemo.db)) > known

    def _scope_of(self, note: Note) -> str:
        draft = replace(note.draft, category=None) if note.has_guessed_category else note.draft
        if given := self.forced or draft.scope:
            return given
        if note.folder is None:
            return placing.infer_scope(self._mnemo, draft)
        project = self._folders[note.folder][0].project or GLOBAL
        there = self._mnemo.at(note.folder)
        leaves = note.is_about_person and placing.infer_scope(there, draft) == GLOBAL
        return GLOBAL if leaves else project

    def _source_at(self, folder: Path) -> tuple[Source, Path | None]:
        project, root = project_at(self._mnemo, folder)
        if project is None or self.forced not in (None, GLOBAL, project):
            return NO_SOURCE, None
        there = self._mnemo.acting_as(USER).at(folder)
        return placing.Writing(there).source_of(project, NO_SOURCE), root


def project_at(mnemo: Mnemo, folder: Path) -> tuple[str | None, Path | None]:
    """Find the project that a folder lies in, and its root. It need not be recorded yet."""
    # Agents' user-level files are global even in a dotfiles repository.
    users_own = [*user_instruction_files(), *(rule for each in AGENTS for rule in each.user_rules)]
    if any(folder in (each.parent, each.resolve().parent) for each in users_own):
        return None, None
    there = mnemo.at(folder)
    project = projects.current(there)
    if project is None:
        return None, None
    return project, there.checkout.root if there.checkout else projects.folder_of(there, project)


def name_from(root: Path | None, path: Path) -> str:
    """Name a file from a project's root if it lies there, and otherwise in full."""
    real = path.parent.resolve() / path.name
    inside = root is not None and real.is_relative_to(root)
    return printable(real.relative_to(root).as_posix() if root and inside else str(real))
