"""Carrying out a plan. A step that fails is reported, and the others go on."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.agents import backups
from mnemo_tui.core.errors import MnemoError, StoreError, describe
from mnemo_tui.core.model.install_plan import InstallAction, Part, PartKind, Plan, Step
from mnemo_tui.files.atomic import read_if_present
from mnemo_tui.services import filesync, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import block_protocol, skills
from mnemo_tui.services.install import configs, overlaps
from mnemo_tui.store import installs


def apply_plan(mnemo: Mnemo, plan: Plan) -> Plan:
    """Carry out a plan, and return it as it turned out."""
    steps, notes = [], []
    # Holding sync's lock also keeps two installs apart.
    with filesync.paused(mnemo):
        for step in plan.steps:
            try:
                if plan.removing or step.action is InstallAction.REMOVE:
                    notes += _remove(mnemo, step)
                elif step.action is not InstallAction.SKIP:
                    _add(mnemo, step, plan.tools)
                steps.append(step)
            except StoreError:
                raise
            except (MnemoError, OSError) as error:
                steps.append(replace(step, action=InstallAction.SKIP, problem=describe(error)))
        _remove_emptied_folders(mnemo)
    return replace(plan, steps=tuple(steps), notes=(*notes, *plan.notes))


def _add(mnemo: Mnemo, step: Step, tools: str | None) -> None:
    db, part = mnemo.db, step.part
    if part.project:
        projects.register_folder(mnemo.at(part.project))
    recorded = installs.parts(db)
    was_linked = not part.kind.is_config and filesync.is_linked(mnemo, part.path)
    # A file that the user linked before stays linked after an uninstall.
    is_ours = not was_linked or any(_same_file(part, each) for each in recorded)
    with db.write():
        installs.add_folders(db, (each for each in part.path.parents if not each.exists()))
        if is_ours:
            installs.add_part(db, part)
    try:
        _write(mnemo, part, tools, back_up=not was_linked)
        if is_ours and part.project and part.kind is PartKind.BLOCK:
            wanted = overlaps.needs_protocol(mnemo, part, installs.parts(db))
            block_protocol.carry(mnemo, part.path, wanted)
    except (MnemoError, OSError):
        if part not in recorded:
            with db.write():
                installs.delete_part(db, part)
        raise


def _write(mnemo: Mnemo, part: Part, tools: str | None, back_up: bool) -> None:
    if part.kind.is_config:
        configs.write(mnemo, part, tools)
        return
    if back_up and (found := read_if_present(part.path)):
        backups.save(mnemo.paths, part.path, found)
    if part.kind is PartKind.SKILL:
        skills.install(mnemo, *_skill_at(part.path), user_level=part.project is None)
    else:
        filesync.link_file(mnemo, part.path, user_level=part.project is None)


def _remove(mnemo: Mnemo, step: Step) -> list[str]:
    part, notes = step.part, []
    siblings = [
        each for each in installs.parts(mnemo.db) if each != part and _same_file(part, each)
    ]
    if part.kind.is_config:
        configs.withdraw(mnemo, part, siblings)
    elif not siblings and filesync.is_linked(mnemo, part.path):
        notes = [f"{part.path}: {note}." for note in filesync.unlink_file(mnemo, part.path).notes]
    with mnemo.db.write():
        installs.delete_part(mnemo.db, part)
    return notes


def _remove_emptied_folders(mnemo: Mnemo) -> None:
    for folder in installs.created_folders(mnemo.db):
        try:
            folder.rmdir()
        except FileNotFoundError:
            pass
        except OSError:
            continue
        with mnemo.db.write():
            installs.delete_folder(mnemo.db, folder)


def _same_file(one: Part, other: Part) -> bool:
    return one.path.resolve() == other.path.resolve()


def _skill_at(path: Path) -> tuple[str, Path]:
    """The skill's name, and the agent's skills folder."""
    return path.parent.name, path.parent.parent
