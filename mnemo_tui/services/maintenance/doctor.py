"""Checks on the whole installation. Each fault comes with the way to mend it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.times import stamp
from mnemo_tui.files import error_log
from mnemo_tui.services import backup, embeddings, filesync, install, llm_backend, projects, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.forget import erase
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter
from mnemo_tui.store import integrity, keyword_index

_FIX = "run `mnemo doctor --fix`"
_RESTORE = "`mnemo export` saves what can be read, and `mnemo backup restore` goes back to a backup"
_RECENT = timedelta(days=7)
_LOW_DISK_BYTES = 50_000_000


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "fault"]
    """A warning is something missing or waiting; a fault is something broken."""
    detail: str
    remedy: str = ""


def is_healthy(checks: list[Check]) -> bool:
    return all(check.status != "fault" for check in checks)


def examine(mnemo: Mnemo) -> list[Check]:
    checks: list[Check] = []
    for name, examination in _EXAMINATIONS.items():
        try:
            checks += examination(mnemo)
        except (MnemoError, OSError) as error:
            # A bad config or a damaged store fails many checks alike; once is enough.
            if all(each.detail != describe(error) for each in checks):
                checks.append(Check(name, "fault", describe(error)))
    return checks


def repair(mnemo: Mnemo, progress: Progress = unreported) -> None:
    """Rebuild what can be derived from the memories, and clear the error log."""
    db = mnemo.db
    if not integrity.keyword_indexes_are_sound(db):
        with db.write():
            integrity.reset_keyword_indexes(db)

        def reindex(memory_id: int) -> None:
            for memory in queries.load(mnemo, [memory_id]):
                keyword_index.put(db, memory)

        ChangeWriter(mnemo, "index").for_each(
            queries.ids(mnemo, Selection(statuses=None)), reindex, progress
        )
    if erase.is_unfinished(mnemo):
        erase.finish(mnemo)
    embeddings.fill(mnemo, progress)
    mnemo.paths.log.unlink(missing_ok=True)


def _config(mnemo: Mnemo) -> Iterator[Check]:
    llm = mnemo.config.llm
    yield Check(
        "config", "ok", str(mnemo.paths.config) if mnemo.paths.config.exists() else "defaults"
    )
    if llm.base_url and not llm.model:
        yield Check("llm", "warning", "no model is named", "run `mnemo config set llm.model NAME`")
    if problem := llm_backend.problem(mnemo):
        yield Check("llm", "warning", problem, "change it with `mnemo config set llm.agent NAME`")


def _database(mnemo: Mnemo) -> Iterator[Check]:
    integrity.check_pages(mnemo.db)
    if broken := integrity.broken_references(mnemo.db):
        yield Check("database", "fault", f"{counted(broken, 'row')} lost their links", _RESTORE)
    else:
        total = queries.count(mnemo, Selection(statuses=None))
        yield Check("database", "ok", f"{counted(total)} in {mnemo.paths.database}")
    if shutil.disk_usage(mnemo.paths.home).free < _LOW_DISK_BYTES:
        yield Check("disk", "warning", "the store's disk is nearly full", "free some space")
    if os.name == "posix" and mnemo.paths.database.stat().st_mode & 0o077:
        yield Check(
            "privacy", "warning", "others can read the store", f"chmod 600 {mnemo.paths.database}"
        )
    if erase.is_unfinished(mnemo):
        yield Check("forgetting", "fault", "forgotten text may linger in unused pages", _FIX)


def _index(mnemo: Mnemo) -> Iterator[Check]:
    if integrity.keyword_indexes_are_sound(mnemo.db):
        yield Check("index", "ok", "the keyword index matches the memories")
    else:
        yield Check("index", "fault", "the keyword index is damaged or incomplete", _FIX)


def _model(mnemo: Mnemo) -> Iterator[Check]:
    embeddings.model(mnemo)  # Only loading it shows whether the files are sound.
    status = embeddings.status(mnemo)
    if not status.ready:
        yield Check("model", "warning", "search uses keywords only", status.problem or "")
    elif status.missing:
        yield Check("model", "warning", f"{counted(status.missing)} without a vector yet", _FIX)
    else:
        yield Check("model", "ok", status.name)


def _project(mnemo: Mnemo) -> Iterator[Check]:
    if notice := projects.notice(mnemo):
        yield Check("project", "warning", notice)


def _backups(mnemo: Mnemo) -> Iterator[Check]:
    if backups := backup.listing(mnemo):
        yield Check("backups", "ok", f"{len(backups)}, the newest from {stamp(backups[0].at)}")
    elif queries.count(mnemo, Selection(statuses=None)):
        yield Check("backups", "warning", "there is none yet", "run `mnemo backup`")


def _links(mnemo: Mnemo) -> Iterator[Check]:
    reports = filesync.links(mnemo)
    troubled = [each for each in reports if each.needs_attention]
    for report in troubled:
        remedy = report.reason or "run `mnemo sync`"
        yield Check("files", "fault", f"{report.path} is {report.state}", remedy)
    if not troubled:
        yield Check("files", "ok", f"{counted(len(reports), 'file')} linked")


def _agents(mnemo: Mnemo) -> Iterator[Check]:
    states = install.states(mnemo, try_out=True)
    for state in states:
        again = f"run `mnemo install {state.name}`"
        for problem in state.problems:
            yield Check("agents", "fault", f"{state.name}: {problem}", state.remedy)
        if state.upgrade:
            yield Check("agents", "warning", f"{state.name} is due an update", state.upgrade)
        if state.present and not state.is_connected and not state.problems:
            yield Check("agents", "warning", f"{state.name} is here but not connected", again)
    if sound := [each.name for each in states if each.is_up_to_date]:
        yield Check("agents", "ok", ", ".join(sound))
    elif not any(each.present or each.is_connected for each in states):
        yield Check("agents", "ok", "none found on this machine")


def _remote(mnemo: Mnemo) -> Iterator[Check]:
    if status := remote.status(mnemo):
        if status.problem:
            yield Check("remote", "fault", status.problem, "run `mnemo remote sync`")
        else:
            yield Check("remote", "ok", status.url)


def _failures(mnemo: Mnemo) -> Iterator[Check]:
    since = stamp(mnemo.now() - _RECENT)
    recent = [each for each in error_log.read(mnemo.paths.log) if each.at >= since]
    for source, last in {each.source: each for each in recent}.items():
        times = counted(sum(each.source == source for each in recent), "time")
        detail = f"{source} failed {times}, last at {last.at}: {last.message}"
        yield Check(
            "log", "warning", detail, f"see {mnemo.paths.log}; `mnemo doctor --fix` clears it"
        )


_EXAMINATIONS: dict[str, Callable[[Mnemo], Iterator[Check]]] = {
    "config": _config,
    "database": _database,
    "index": _index,
    "model": _model,
    "project": _project,
    "backups": _backups,
    "files": _links,
    "agents": _agents,
    "remote": _remote,
    "log": _failures,
}
