"""Linking files, releasing holds and resolving conflicts."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container

from mnemo_tui.core.display import counted
from mnemo_tui.core.filesync.link import FileReport, FileState, Resolution
from mnemo_tui.files.paths import short_path
from mnemo_tui.services import filesync, remote
from mnemo_tui.services.transfer.following import manage
from mnemo_tui.services.transfer.following.manage import FollowedPath
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.dialogs.forms import Prompt, TextForm
from mnemo_tui.tui.dialogs.picker import Option, Picker
from mnemo_tui.tui.dialogs.versions import Keep, Versions
from mnemo_tui.tui.flows.importing import typed_path
from mnemo_tui.tui.jobs import coalesced, job
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.views.base import View
from mnemo_tui.tui.views.files import rows
from mnemo_tui.tui.views.files.rows import NO_REMOTE, FileConflict, Item
from mnemo_tui.tui.widgets.diffs import side_by_side
from mnemo_tui.tui.widgets.page import BLANK, Block, Page
from mnemo_tui.tui.widgets.rows import Rows

_RESOLUTIONS = {
    Keep.LEFT: Resolution.FILE,
    Keep.RIGHT: Resolution.STORE,
    Keep.BOTH: Resolution.BOTH,
}
_RELEASES = [
    Option(Resolution.STORE, line("The store is right"), muted("write the memories back")),
    Option(Resolution.FILE, line("The file is right"), muted("archive what it lost")),
]


class Files(View):
    SHOWS_FILES = True
    HINTS: ClassVar = {"scope": ""}

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows[Item] = Rows(rows.row, rows.key, classes="pane main")
        self._detail = Page(id="detail")

    def compose(self) -> ComposeResult:
        self._rows.set_titles("Files and remote")
        yield Container(self._rows, self._detail, classes="split")

    @coalesced
    async def reload(self) -> None:
        self._rows.show(await self.services.call(rows.items))

    def on_rows_moved(self) -> None:
        item = self._rows.current
        self._detail.show(rows.detail(item, self.app.mnemo.now()) if item else ())
        self.screen.refresh_bindings()

    def can(self, action: str) -> bool:
        item = self._rows.current
        suitable = {
            "resolve": isinstance(item, FileConflict | remote.Conflict)
            or (isinstance(item, FileReport) and bool(item.conflicts)),
            "release": isinstance(item, FileReport)
            and item.state in (FileState.HELD, FileState.BEHIND),
            "unlink": isinstance(item, FileReport),
            "unfollow": isinstance(item, FollowedPath),
            "add_remote": item is NO_REMOTE,
            "remove_remote": isinstance(item, remote.RemoteStatus),
        }
        return suitable.get(action, True)

    def _tell(self, done: str, report: FileReport) -> None:
        parts = (f"{done} {short_path(report.path)}", report.reason, *report.notes)
        self.app.say("; ".join(filter(None, parts)))
        self.reload()

    def do_link(self) -> None:
        async def save(typed: str) -> None:
            path = typed_path(self.app, typed)
            self._tell("Linked", await self.services.write(filesync.link_file, path))

        note = "mnemo adds a block of its own, and leaves the rest of the file as it is."
        self.app.push_screen(Prompt("Link a file", {"Path": "~/.claude/CLAUDE.md"}, save, note))

    @job
    async def do_unlink(self) -> None:
        if isinstance(report := self._rows.current, FileReport):
            note = literal(
                f"{short_path(report.path)} goes back to how it was found. The memories stay."
            )
            if await self.app.ask(Confirm("Unlink this file?", [note], "unlink")):
                self._tell("Unlinked", await self.services.write(filesync.unlink_file, report.path))

    @job
    async def do_unfollow(self) -> None:
        if isinstance(followed := self._rows.current, FollowedPath):
            name = short_path(followed.path)
            note = literal(f"Changes to {name} will no longer reach its memories, which stay.")
            if await self.app.ask(Confirm("Stop following?", [note], "stop following")):
                await self.services.write(manage.stop, followed.path)
                self.app.say(f"{name} is no longer followed")

    @job
    async def do_sync_files(self) -> None:
        with self.app.working("Syncing files"):
            reports = await self.services.write(filesync.sync)
        self.app.say(f"Synced {counted(len(reports), 'file')}")
        self.reload()

    @job
    async def do_release(self) -> None:
        if not isinstance(held := self._rows.current, FileReport):
            return
        if chosen := await self.app.ask(Picker("Release", _RELEASES)):
            report = await self.services.write(filesync.release, held.path, chosen.value)
            self._tell("Released", report)

    @job
    async def do_resolve(self) -> None:
        match self._rows.current:
            case FileReport(path=path, conflicts=(first, *_)):
                await self._resolve_file(FileConflict(path, first))
            case FileConflict() as item:
                await self._resolve_file(item)
            case remote.Conflict() as item:
                await self._resolve_remote(item)

    async def _resolve_file(self, item: FileConflict) -> None:
        async def settle(text: str | None, how: Resolution = Resolution.EDIT) -> None:
            done = await self.services.write(filesync.resolve, item.path, item.conflict, how, text)
            self._tell("Resolved a conflict in", done)

        title = f"Conflict in {short_path(item.path)}"
        keep = await self.app.ask(Versions(title, *rows.versions(item), base=item.conflict.base))
        if keep is Keep.EDIT:
            self._edit(item, settle)
        elif keep:
            await settle(None, _RESOLUTIONS[keep])

    async def _resolve_remote(self, item: remote.Conflict) -> None:
        async def settle(text: str) -> None:
            await self.services.write(remote.resolve, item.memory.id, text)
            self.app.say(f"Resolved #{item.memory.id}; the next sync tells the other machines")

        title = f"Two machines reworded #{item.memory.id}"
        keep = await self.app.ask(Versions(title, *rows.versions(item), both=False))
        if keep is Keep.EDIT:
            self._edit(item, settle)
        elif keep:
            await settle(item.memory.text if keep is Keep.LEFT else item.other_text)

    def _edit(
        self, item: FileConflict | remote.Conflict, settle: Callable[[str], Awaitable[None]]
    ) -> None:
        left, right = rows.versions(item)
        above: list[Block] = [side_by_side(left, right), BLANK]
        self.app.push_screen(TextForm("Resolve", left.text or right.text or "", settle, above))

    def do_add_remote(self) -> None:
        async def save(url: str) -> None:
            with self.app.working("Reaching the remote"):
                warnings = await self.services.call(remote.add, url)
            for warning in warnings:
                self.app.warn(warning)
            self.app.say(f"Remote added; {self.app.keymap.label('sync')} syncs")

        fields = {"URL": "git@example.com:you/memory.git"}
        self.app.push_screen(Prompt("Add a git remote", fields, save, "Use a private repository."))

    @job
    async def do_remove_remote(self) -> None:
        note = literal("Syncing stops. The memories stay, both here and there.")
        if await self.app.ask(Confirm("Remove the remote?", [note], "remove")):
            await self.services.write(remote.remove)
            self.app.say("Remote removed")
