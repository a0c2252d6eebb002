"""Lint of memories against their projects: the outdated ones, and global ones that are local."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mnemo_tui.core.freshness import anchor
from mnemo_tui.core.health.findings import Check, Finding, Fix, finding, quoted
from mnemo_tui.core.model import inference
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.files.git.work_tree import WorkTree
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness.lookup import Lookup
from mnemo_tui.services.freshness.outdated import Freshness
from mnemo_tui.services.memories import placing


def check_outdated(
    mnemo: Mnemo, memories: Iterable[Memory], *, thorough: bool
) -> Iterator[Finding]:
    freshness = Freshness(mnemo, thorough=thorough)
    for memory in memories:
        if losses := freshness.losses(memory):
            reasons = "; ".join(map(_with_commit, losses))
            detail = f"{quoted(memory)} is outdated: {reasons}"
            follow = [Fix.FOLLOW] if anchor.followed(memory, losses) else []
            fixes = (*follow, Fix.ARCHIVE, Fix.VERIFY)
            yield finding(Check.OUTDATED, [memory], detail, *fixes, safe=bool(follow))


def check_misplaced(mnemo: Mnemo, memories: Sequence[Memory]) -> Iterator[Finding]:
    """Find the global memories that name things of exactly one project."""
    suspects = [each for each in memories if each.scope == GLOBAL and not each.only_folder]
    names = [each.name for each in projects.all_projects(mnemo) if suspects]
    lookups = {
        name: _lookup(mnemo, name, suspects) for name in names if access.can_reach(mnemo, name)
    }
    for memory in suspects:
        named = {name: found for name in lookups if (found := _things(memory, name, lookups[name]))}
        if len(named) > 1 and memory.source.project in named:
            named = {memory.source.project: named[memory.source.project]}
        if len(named) == 1:
            [(project, things)] = named.items()
            detail = f"{quoted(memory)} is global, but is about {project}: it names {things[0]}"
            yield replace(finding(Check.MISPLACED, [memory], detail, Fix.MOVE), belongs_in=project)


def _with_commit(loss: anchor.Loss) -> str:
    commit = loss.departure.commit
    return f"{loss.reason} (commit {commit})" if commit else loss.reason


def _lookup(mnemo: Mnemo, project: str, memories: Iterable[Memory]) -> Lookup | None:
    root = projects.folder_of(mnemo, project)
    return Lookup(WorkTree(root), (each.text for each in memories)) if root else None


def _things(memory: Memory, project: str, lookup: Lookup | None) -> list[str]:
    """List the things of a project that a memory names.

    A project's name may be any word, such as `api`, so it counts only if it is called one.
    """
    name = re.escape(project.rpartition("/")[2])
    called = (
        rf"(?<![\w-]){name}`? ?(?:repo(?:sitory)?\b|project\b|codebase|项目|仓库)"
        rf"|(?:^in|\brepo|\bproject) `?{name}`?[,:]"
    )
    is_named = re.search(called, memory.text, re.IGNORECASE | re.ASCII) is not None
    is_named |= memory.source.project == project and inference.speaks_of_project(memory.text)
    things = placing.own_things(memory.text, lookup) if lookup else []
    if is_named and not inference.is_about_person(memory.text):
        things.append("the project")
    return things
