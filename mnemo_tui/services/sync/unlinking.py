"""Taking our block or a skill out of a file, without losing a line that is only there."""

from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.errors import InvalidError, NotFoundError, describe
from mnemo_tui.core.links import FileReport, FileState, Found, Link, Resolution
from mnemo_tui.core.sync.document import check_no_git_markers, remove_block
from mnemo_tui.core.sync.lines import split_lines
from mnemo_tui.core.sync.merge import Outcome
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import passes, resolving, survey
from mnemo_tui.services.sync.agreement import Agreement
from mnemo_tui.services.sync.lookup import require_link
from mnemo_tui.services.sync.reading import HeldError, Opened, VacantError, open_file
from mnemo_tui.services.sync.survey import Survey
from mnemo_tui.store import links as link_rows


def unlink(mnemo: Mnemo, path: Path) -> FileReport:
    """Store the last edits, and give the file back as it was found. Memories stay."""
    with passes.paused(mnemo):
        known = require_link(mnemo, path)
        last = passes.sync_link(mnemo, known.id)
        for conflict in last.conflicts:
            # The file's side goes into the history, since the block is about to go.
            resolving.resolve(mnemo, known.path, conflict, Resolution.STORE)
        try:
            note = _withdraw(mnemo, link_rows.get(mnemo.db, known.id))
        except InvalidError as error:
            raise InvalidError(f"{known.path}: {error}") from None
        with mnemo.db.write():
            link_rows.delete(mnemo.db, known.id)
    return FileReport(
        path=known.path,
        scope=known.scope,
        skill=known.skill,
        state=FileState.UNLINKED,
        imported=last.imported,
        notes=(note,) if note else (),
    )


def _withdraw(mnemo: Mnemo, known: Link) -> str | None:
    """Take our part out of the file, and say what had to stay."""
    try:
        opened = open_file(known)
        check_no_git_markers(opened.file.text)
        found = survey.take(mnemo, Agreement.load(mnemo, known), opened.document)
    except VacantError:
        return None
    except (HeldError, InvalidError, NotFoundError) as error:
        return f"the file was left as it is: {describe(error)}"
    if known.found is Found.OURS:
        return _give_back_found(known, opened)
    kept = _only_in_file(found)
    if kept and known.skill:
        return "the copy was left in place, since it has edits that are not in the store"
    text = remove_block(opened.document, known.found, kept)
    if known.found is Found.NOTHING and not text:
        opened.file.delete()
    else:
        opened.file.write(text)
    return "lines of the block that are not in the store were left in the file" if kept else None


def _give_back_found(known: Link, opened: Opened) -> str:
    document = opened.document
    if known.found_block is not None:
        outer = replace(document, prose=known.found_block, divider="", sections=())
        opened.file.write(outer.render())
    part = "copy" if known.skill else "block"
    return f"the {part} was there before mnemo was linked to it, so it stays"


def _only_in_file(found: Survey) -> str:
    """The lines of the block that would be lost with it."""
    document, text = found.document, found.text
    ours = set(split_lines(text.base + text.store)) if text else set()
    own_prose = [line for line in split_lines(document.text) if line.strip() and line not in ours]
    unstored = {m.file for m in found.matches if m.outcome in (Outcome.IMPORT, Outcome.CONFLICT)}
    texts = {each.text for each in unstored if each} | found.ignored
    items = (item for section in document.sections for item in section.items)
    own_bullets = [item.raw for item in items if item.text in texts]
    prose = "".join(own_prose).replace("\n", document.newline)
    return prose + "".join((*own_bullets, *document.remarks))
