"""Putting our server and hooks into an agent's config, and taking them out again."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from mnemo_tui.agents import backups, catalog, hook_entries, hook_script, server_entry
from mnemo_tui.agents.base import Agent
from mnemo_tui.agents.config import AgentConfig
from mnemo_tui.agents.launch import Launch
from mnemo_tui.core.errors import MnemoError, RefusedError
from mnemo_tui.core.model.install_plan import EditedConfig, InstallAction, Part, PartKind
from mnemo_tui.files.atomic import read_if_present, replace_file
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import installs

_CHANGED_SINCE = ""
"""A digest that no content has, so that an uninstall never goes back to the first copy."""


def server_file(agent: Agent, root: Path | None) -> Path:
    """The config that takes the server's entry, for a project or else for the user."""
    servers = agent.places(root).servers
    return next(filter(Path.exists, servers), servers[0])


def needed(
    mnemo: Mnemo, part: Part, tools: str | None = None, *, upgrade: bool = True
) -> InstallAction:
    """What installing the part would take now, or without `upgrade` only getting it to work."""
    data = read_if_present(part.path)
    if _with(mnemo, part, data, tools, upgrade=upgrade) == data:
        return InstallAction.KEEP
    is_new = data is None or (not _is_script(part) and _without(part, data, data).data == data)
    return InstallAction.ADD if is_new else InstallAction.UPDATE


def write(mnemo: Mnemo, part: Part, tools: str | None) -> None:
    before = read_if_present(part.path)
    after = _with(mnemo, part, before, tools)
    if after is None or after == before:
        return
    if before is not None and not os.access(part.path, os.W_OK):
        raise RefusedError(f"{part.path} is read-only, so it was left as it is")
    if not _is_script(part):
        edit = _edit_to(mnemo, part, before, after)
        with mnemo.db.write():
            installs.put_edited(mnemo.db, part.path.resolve(), edit)
    elif before is not None:
        backups.save(mnemo.paths, part.path, before)
    part.path.parent.mkdir(parents=True, exist_ok=True)
    # An agent's own config comes to hold credentials, so a new one starts out private.
    replace_file(part.path, after, was=before, private=part.project is None)


def withdraw(mnemo: Mnemo, part: Part, siblings: list[Part]) -> None:
    """Take a part out of its config.

    `siblings` are our other parts in the same file, which stay.
    """
    if any(each.kind is part.kind for each in siblings):
        return  # Another agent reads the same entry through a symlink.
    current, file = read_if_present(part.path), part.path.resolve()
    if _is_script(part):
        if current and hook_script.is_ours(current):
            file.unlink()
        return
    edit = installs.edited(mnemo.db, file) or EditedConfig(None, False, "")
    original = backups.read(mnemo.paths, edit.backup) if edit.backup else None
    untouched = edit.digest == _digest(current)
    restorable = untouched and not siblings and original is not None
    # The copy itself holds entries of ours if another store, or a moved project, left them.
    config = _without(part, original if restorable else current, original, every_kind=not siblings)
    if current is not None and edit.created and config.is_blank:
        file.unlink()
    elif config.data is not None and config.data != current:
        if current is not None and not untouched:
            backups.save(mnemo.paths, part.path, current)
        replace_file(part.path, config.data, was=current)
    with mnemo.db.write():
        if not siblings:
            installs.delete_edited(mnemo.db, file)
        elif untouched:
            installs.put_edited(mnemo.db, file, replace(edit, digest=_digest(config.data)))


def _edit_to(mnemo: Mnemo, part: Part, before: bytes | None, after: bytes) -> EditedConfig:
    """Back the file up if someone else wrote it last, and say how it is to be given back."""
    edit = installs.edited(mnemo.db, part.path.resolve())
    if edit and edit.digest == _digest(before):
        return replace(edit, digest=_digest(after))
    backup = None if before is None else backups.save(mnemo.paths, part.path, before)
    if edit and _without(part, before, before, every_kind=True).data != before:
        # Only the first copy shows what the user had where our entries now stand.
        return replace(edit, digest=_CHANGED_SINCE)
    return EditedConfig(backup, before is None or bool(edit and edit.created), _digest(after))


def _with(
    mnemo: Mnemo, part: Part, data: bytes | None, tools: str | None, *, upgrade: bool = True
) -> bytes | None:
    agent, launch = catalog.named(part.agent), Launch.of_this_program(mnemo.paths)
    if _is_script(part):
        return hook_script.rendered(agent, launch, part.path, data)
    config = AgentConfig(part.path, data)
    if part.kind is PartKind.SERVER:
        server_entry.add(config, agent, launch, tools, upgrade=upgrade)
    else:
        hook_entries.add(config, agent, launch, _server_name(part), upgrade=upgrade)
    return config.data


def _is_script(part: Part) -> bool:
    return part.kind is PartKind.HOOKS and catalog.named(part.agent).hook_script is not None


def _server_name(hooks: Part) -> str | None:
    """What the server beside these hooks is called, unless its entry cannot be written."""
    agent = catalog.named(hooks.agent)
    path = server_file(agent, hooks.project)
    try:
        return server_entry.name_in(AgentConfig.read(path), agent)
    except (MnemoError, OSError):
        return None


def _without(
    part: Part, data: bytes | None, original: bytes | None, every_kind: bool = False
) -> AgentConfig:
    config, before = AgentConfig(part.path, data), AgentConfig(part.path, original)
    agent = catalog.named(part.agent)
    if every_kind or part.kind is PartKind.SERVER:
        server_entry.remove(config, agent, before)
    if every_kind or part.kind is PartKind.HOOKS:
        hook_entries.remove(config, agent, before)
    return config


def _digest(data: bytes | None) -> str:
    return "absent" if data is None else hashlib.sha256(data).hexdigest()
