"""Between this machine's names for projects and the ids that all machines share."""

from dataclasses import replace
from uuid import uuid4

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.project import Project
from mnemo_tui.formats.remote_layout import SharedProject
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import projects as project_rows
from mnemo_tui.store import remote as rows


class ProjectIds:
    """Matches scopes with the remote's project ids.

    It remembers its answers, so it serves one sync.
    """

    def __init__(self, mnemo: Mnemo) -> None:
        self._mnemo = mnemo
        self._scopes: dict[SharedProject | None, str] = {None: GLOBAL}
        self._shared: dict[str, SharedProject | None] = {GLOBAL: None}

    def scope_of(self, shared: SharedProject | None) -> str:
        """Give the scope here of a remote's project.

        A project is matched by its repository when first met, and by its id from then on.
        """
        if shared and shared not in self._scopes:
            db = self._mnemo.db
            with db.write():
                if scope := rows.project_ids(db).get(shared.uuid):
                    self._learn_repository(replace(shared.project, name=scope))
                else:
                    scope = projects.adopt(self._mnemo, shared.project)
                    rows.add_project_id(db, shared.uuid, scope)
            self._scopes[shared] = scope
        return self._scopes[shared]

    def describe(self, scope: str) -> SharedProject | None:
        if scope not in self._shared:
            db = self._mnemo.db
            with db.write():
                projects.require(self._mnemo, scope)
                ids = [uuid for uuid, known in rows.project_ids(db).items() if known == scope]
                if not ids:
                    ids.append(str(uuid4()))
                    rows.add_project_id(db, ids[0], scope)
                project = next(each for each in project_rows.all_projects(db) if each.name == scope)
            self._shared[scope] = SharedProject(ids[0], project)
        return self._shared[scope]

    def _learn_repository(self, project: Project) -> None:
        """Take over a remote or root commit found later, unless it marks another project here."""
        others = [each for each in projects.all_projects(self._mnemo) if each.name != project.name]
        taken = {key for each in others for key in (*each.remotes, *each.root_commits)}
        if taken.isdisjoint((*project.remotes, *project.root_commits)):
            project_rows.save(self._mnemo.db, project)
