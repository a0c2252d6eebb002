"""Which project a folder belongs to, and the projects' names."""

import shlex
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mnemo_tui.core.errors import NotFoundError, RefusedError
from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.project import Project, adoptable, check_name, free_name, is_same
from mnemo_tui.files.git.checkout import Checkout
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import projects as rows

_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "composer.json", "Gemfile", "pubspec.yaml", "mix.exs"),
)


def all_projects(mnemo: Mnemo) -> list[Project]:
    return rows.all_projects(mnemo.db)


def current(mnemo: Mnemo) -> str | None:
    """The name of the project at `mnemo.cwd`. A new one is not recorded until `register`."""
    known = all_projects(mnemo)
    project = _identify(mnemo, known)
    if project and project in known and _with_keys(project, mnemo.checkout) != project:
        mnemo.db.write_if_free(lambda: register(mnemo))
        project = _identify(mnemo, all_projects(mnemo))
    return project.name if project else None


def enclosing(mnemo: Mnemo) -> dict[str, Mnemo]:
    """Find the current project and those that have it as a submodule, each with a handle in it."""
    found = {name: mnemo} if (name := current(mnemo)) else {}
    if outer := mnemo.checkout and mnemo.checkout.superproject:
        found |= enclosing(mnemo.cached(outer, lambda: mnemo.at(outer.root)))
    return found


def current_package(mnemo: Mnemo) -> str | None:
    """Find the nearest folder with a manifest of its own, below the repository's root."""
    if mnemo.checkout is None:
        return None
    here, root = mnemo.cwd.resolve(), mnemo.checkout.root
    inner = (each for each in (here, *here.parents) if root in each.parents)
    packages = (each for each in inner if any((each / name).is_file() for name in _MANIFESTS))
    return next((each.relative_to(root).as_posix() for each in packages), None)


def register(mnemo: Mnemo) -> str | None:
    """Record the project at `mnemo.cwd`, with whatever is new about it, and return its name."""
    with mnemo.db.write():
        known = all_projects(mnemo)
        project = _identify(mnemo, known)
        if project is None and mnemo.checkout:
            raise RefusedError(f"not stored: {_refusal(mnemo.checkout)}")
        if project and mnemo.checkout and _part_clones(mnemo, project, mnemo.checkout):
            known = all_projects(mnemo)
            project = _identify(mnemo, known)
        if project and (keyed := _with_keys(project, mnemo.checkout)) not in known:
            _claim(mnemo, keyed)
    return project.name if project else None


def register_folder(mnemo: Mnemo) -> str:
    """Like `register`, but a folder outside any project becomes one."""
    with mnemo.db.write():
        if name := register(mnemo):
            return name
        folder, known = mnemo.cwd.resolve(), all_projects(mnemo)
        name = adoptable(known, folder.name) or free_name(known, folder.name, folder.parent.name)
        _claim(mnemo, Project(name, paths=(str(folder),)))
        return name


def adopt(mnemo: Mnemo, foreign: Project) -> str:
    """Record a project known from an export or another machine, and return its name here."""
    check_name(foreign.name)
    with mnemo.db.write():
        known = all_projects(mnemo)
        same = next((each.name for each in known if is_same(each, foreign)), None)
        owner = foreign.remotes[0].split("/")[-2:][0] if foreign.remotes else ""
        name = same or adoptable(known, foreign.name) or free_name(known, foreign.name, owner)
        rows.save(mnemo.db, replace(foreign, name=name))
        return name


def folder_of(mnemo: Mnemo, scope: str) -> Path | None:
    """Where the project is checked out on this machine, if anywhere."""
    if (inside := enclosing(mnemo).get(scope)) and inside.checkout:
        return inside.checkout.root
    paths = [
        Path(path) for each in all_projects(mnemo) if each.name == scope for path in each.paths
    ]
    return next((path for path in reversed(paths) if path.is_dir()), None)


def require(mnemo: Mnemo, name: str) -> None:
    if name == GLOBAL or not rows.scope_exists(mnemo.db, name):
        raise NotFoundError(f"there is no project {name!r}; `mnemo projects` lists them")


def rename(mnemo: Mnemo, old: str, new: str) -> None:
    check_name(new)
    with mnemo.db.write():
        require(mnemo, old)
        if rows.scope_exists(mnemo.db, new):
            raise RefusedError(f"{new!r} is taken; `mnemo projects merge` joins two projects")
        rows.rename(mnemo.db, old, new)
        _audit(mnemo, "rename project", f"{old} to {new}")


def merge(mnemo: Mnemo, source: str, target: str) -> None:
    """Make two projects one: `target` takes over the memories, history and identity of `source`."""
    if source == target:
        raise RefusedError("a project cannot be merged into itself")
    with mnemo.db.write():
        if source == current(mnemo):
            register(mnemo)
        require(mnemo, source)
        require(mnemo, target)
        rows.merge(mnemo.db, source, target)
        _audit(mnemo, "merge projects", f"{source} into {target}")


def notice(mnemo: Mnemo) -> str | None:
    """Say why this checkout lacks memories that its user may expect, and what mends that."""
    checkout, name = mnemo.checkout, current(mnemo)
    if checkout is None:
        return None
    if checkout.is_refused:
        return f"{_refusal(checkout)}."
    others = set(checkout.remotes.values()) - {checkout.remote}
    for each in all_projects(mnemo) if others and name else ():
        is_upstream = each.name != name and not others.isdisjoint(each.remotes)
        if is_upstream and rows.size(mnemo.db, each.name) > rows.size(mnemo.db, name or ""):
            command = shlex.join(["mnemo", "projects", "merge", name or "", each.name])
            return f"If this is a fork of {each.name}, `{command}` gives both one memory."
    return None


def _refusal(checkout: Checkout) -> str:
    command = shlex.join(
        ["git", "config", "--global", "--add", "safe.directory", str(checkout.root)]
    )
    return (
        f"git refuses {checkout.root} because another user owns it, so mnemo cannot read its "
        f"history; if you trust it, run `{command}`"
    )


def _part_clones(mnemo: Mnemo, project: Project, checkout: Checkout) -> bool:
    """Make clones of one template two projects, once their remotes differ.

    The first clone keeps the project. Each other one takes the memories that were written in it.
    """
    if checkout.remote is None or checkout.remote in project.remotes:
        return False
    clones = [Checkout(Path(each)) for each in project.paths if Path(each, ".git").exists()]
    if checkout.main_folder not in (each.root for each in clones):
        return False
    first, *others = clones
    parting = [each for each in others if each.remote and first.remote not in (None, each.remote)]
    for clone in parting:
        known = all_projects(mnemo)
        same = next(
            (each.name for each in known if each != project and clone.remote in each.remotes), None
        )
        parted = _with_keys(Project(same or _name_for(known, clone)), clone)
        rows.split(mnemo.db, project.name, parted, clone.root)
        _audit(mnemo, "split project", f"{parted.name} from {project.name}")
    return bool(parting)


def _audit(mnemo: Mnemo, action: str, note: str) -> None:
    from mnemo_tui.store import revisions

    revisions.open_change(mnemo.db, mnemo.now(), str(mnemo.actor), action, note)


def _claim(mnemo: Mnemo, project: Project) -> None:
    if project.paths:
        rows.release_path(mnemo.db, project.paths[-1])
    rows.save(mnemo.db, project)


def _identify(mnemo: Mnemo, known: list[Project]) -> Project | None:
    """The project at `mnemo.cwd`. It may not be recorded yet."""
    checkout = mnemo.checkout
    if checkout is None:
        return _enclosing_folder_project(known, mnemo.cwd.resolve())
    if mnemo.is_awaited and not checkout.knows_remotes:
        _reuse_answers(mnemo, checkout)
    recognised = _recognise(known, checkout)
    # With neither a remote nor a history to go by, it may be any project that is known.
    if recognised or (checkout.remote is None and checkout.is_refused):
        return recognised
    return Project(_name_for(known, checkout))


def _with_keys(project: Project, checkout: Checkout | None) -> Project:
    """The project as it should be recorded, knowing this checkout."""
    if checkout is None:
        return project
    # Finding the root commit walks the whole history, so a known remote spares it.
    settled = project.root_commits and checkout.remote in project.remotes
    return Project(
        project.name,
        _including(project.remotes, checkout.remote),
        _including(project.root_commits, None if settled else checkout.root_commit),
        _including(project.paths, str(checkout.main_folder)),
    )


def _recognise(known: list[Project], checkout: Checkout) -> Project | None:
    def by_path(project: Project) -> bool:
        # The commit check tells an amended or re-pointed repository from a new one in its place.
        return str(checkout.main_folder) in project.paths and (
            not project.root_commits
            or checkout.root_commit in project.root_commits
            or any(map(checkout.holds_commit, project.root_commits))
            or checkout.is_refused
        )

    def by_root_commit(project: Project) -> bool:
        # Two remotes with one root commit are a fork or a template, and stay apart.
        if not project.root_commits or (checkout.remote and project.remotes):
            return False
        return checkout.root_commit in project.root_commits

    by_remote = (each for each in known if checkout.remote in each.remotes)
    return next(chain(by_remote, filter(by_path, known), filter(by_root_commit, known)), None)


def _enclosing_folder_project(known: list[Project], folder: Path) -> Project | None:
    plain = (each for each in known if not each.remotes and not each.root_commits)
    by_path = {path: each for each in plain for path in each.paths}
    return next(
        (by_path[path] for path in map(str, (folder, *folder.parents)) if path in by_path), None
    )


def _name_for(known: list[Project], checkout: Checkout) -> str:
    folder = checkout.main_folder
    name = folder.name.removesuffix(".git")
    *_, owner, repository = ["", *(checkout.remote or f"{folder.parent.name}/{name}").split("/")]
    return adoptable(known, name) or adoptable(known, repository) or free_name(known, name, owner)


def _including(values: tuple[str, ...], value: str | None) -> tuple[str, ...]:
    return values if value is None or value in values else (*values, value)


def _reuse_answers(mnemo: Mnemo, checkout: Checkout) -> None:
    """Spare a hook from starting git: its answers hold while the repository's settings stand."""
    if (stamp := checkout.settings_stamp()) is None:
        return
    if known := rows.checkout(mnemo.db, checkout.root, stamp):
        checkout.assume(*known)
    elif not checkout.is_refused:
        # Finding the root commit walks the whole history, and a remote makes it needless.
        said = (checkout.remotes, None if checkout.remote else checkout.root_commit)
        if any(said):
            mnemo.db.write_if_free(lambda: rows.put_checkout(mnemo.db, checkout.root, stamp, *said))
