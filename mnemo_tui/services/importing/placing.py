"""Which scope here an imported record belongs in."""

from collections.abc import Iterable
from pathlib import Path

from mnemo_tui.agents.catalog import user_instruction_files
from mnemo_tui.core.memory import GLOBAL
from mnemo_tui.core.project import THIS_PROJECT, Project, check_name
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import projects as project_rows


class Places:
    """Asks git what it needs to know at the start, so that no write waits for git."""

    def __init__(self, mnemo: Mnemo, forced: str | None, folders: Iterable[Path]) -> None:
        self._mnemo = mnemo
        self._keywords = {GLOBAL: GLOBAL, THIS_PROJECT: projects.current(mnemo) or GLOBAL}
        self._renamed: dict[str, str] = {}
        self._forced = forced and self._keywords.get(forced.lower(), forced)
        if self._forced and self._forced != GLOBAL:
            check_name(self._forced)
        self._folders = {each: self._forced or self._project_at(each) for each in set(folders)}

    def named(self, scope: str) -> str:
        return self._forced or self._keywords.get(scope.lower()) or self._renamed.get(scope, scope)

    def of_folder(self, folder: Path) -> str:
        return self._folders[folder]

    def adopt(self, project: Project) -> bool:
        """Say whether the project is new. It gets another name if its own is taken here."""
        if self._forced:
            return False
        known = len(project_rows.all_projects(self._mnemo.db))
        self._renamed[project.name] = projects.adopt(self._mnemo, project)
        return len(project_rows.all_projects(self._mnemo.db)) > known

    def _project_at(self, folder: Path) -> str:
        # Agents' user-level files are global even in a dotfiles repository.
        if any(folder in (each.parent, each.resolve().parent) for each in user_instruction_files()):
            return GLOBAL
        there = self._mnemo.at(folder)
        return (projects.current(there) and projects.register(there)) or GLOBAL
