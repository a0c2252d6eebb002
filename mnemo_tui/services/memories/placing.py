"""Where a new memory belongs when its writer did not say, and where it was written."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mnemo_tui.core.freshness import candidates
from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.model.source import NO_SOURCE, Source
from mnemo_tui.files.git.work_tree import WorkTree
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness.lookup import Lookup
from mnemo_tui.store import projects as project_rows


def infer_scope(mnemo: Mnemo, draft: Draft) -> str:
    """Choose global or `project`. In doubt a memory stays in its project."""
    text, category = draft.text, draft.category
    if inference.speaks_of_project(text):
        return THIS_PROJECT
    name = projects.current(mnemo)
    if name is None:
        return THIS_PROJECT if mnemo.checkout else GLOBAL
    may_leave = (
        category in inference.GLOBAL_BY_DEFAULT if category else inference.is_about_person(text)
    )
    if not may_leave or draft.paths:
        return THIS_PROJECT
    word = rf"(?<![\w-]){re.escape(name.rpartition('/')[2])}(?![\w-])"
    if re.search(word, text, re.IGNORECASE | re.ASCII):
        return THIS_PROJECT
    root, package = projects.folder_of(mnemo, name), projects.current_package(mnemo)
    is_local = root and own_things(text, Lookup(WorkTree(root), [text]), package)
    return THIS_PROJECT if is_local else GLOBAL


def own_things(text: str, lookup: Lookup, package: str | None = None) -> list[str]:
    """Find a project's paths and code names in a text. A tool or a brand is not its own."""
    paths = (each.spelling for each in lookup.paths(candidates.paths(text), package))
    symbols = (each.value for each in lookup.symbols(text))
    return [
        *filter(candidates.is_particular, paths),
        *(each for each in symbols if candidates.is_particular(each, lookup.defines(each))),
    ]


def remark_on(mnemo: Mnemo, stored: Memory) -> str | None:
    """Say what a writer would not expect about where its memory went."""
    if stored.only_folder:
        return (
            "This folder is in no project, so the memory is global, but comes unasked only in "
            f"{stored.only_folder}. `git init` or `mnemo install --project` makes a project."
        )
    return projects.notice(mnemo)


class Writing:
    """The place that one change writes from. git is asked once, however many memories it holds."""

    def __init__(self, mnemo: Mnemo) -> None:
        self._mnemo = mnemo

    def source_of(self, scope: str, given: Source) -> Source:
        """Complete what the writer knows. The working folder says nothing of another project."""
        actor = self._mnemo.actor
        if actor.kind == "file":
            given = given.over(Source(file=actor.name))
        is_placed = given.commit or given.folder or given.file
        is_here = actor.kind in ("user", "agent") and not is_placed
        if is_here and self._here.project and scope in (GLOBAL, self._here.project):
            given = given.over(self._here)
        return given

    def kept_to_folder(self, wanted: str, scope: str, source: Source) -> Source:
        """Keep a memory to this folder if it was meant for a project, and there is none."""
        if wanted.lower() != THIS_PROJECT or scope != GLOBAL:
            return source
        return replace(source, project=None, folder=str(self._mnemo.cwd.resolve()))

    def with_known_project(self, scope: str, source: Source) -> Source:
        """Make sure of the project's name, which another store may spell differently."""
        if source.project and project_rows.scope_exists(self._mnemo.db, source.project):
            return source
        if source == NO_SOURCE:
            return source
        folder = None if source.project else source.folder
        return replace(source, project=None if scope == GLOBAL else scope, folder=folder)

    @cached_property
    def _here(self) -> Source:
        mnemo = self._mnemo
        name = projects.current(mnemo) and projects.register(mnemo)
        if name is None:
            return NO_SOURCE
        checkout = mnemo.checkout
        branch, commit = (checkout.branch, checkout.head_commit()) if checkout else (None, None)
        folder: Path | None = checkout.main_folder if checkout else projects.folder_of(mnemo, name)
        return Source(
            project=name,
            folder=str(folder) if folder else None,
            branch=branch,
            commit=commit,
            package=projects.current_package(mnemo),
        )
