"""Claude Code's auto memory: an index, MEMORY.md, beside one file for each fact."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.files.git.checkout import find_checkout
from mnemo_tui.formats import frontmatter, long_notes, markdown
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Entry, Note, Omission, Unread, read_each
from mnemo_tui.formats.source import ImportSource, check_decoded

INDEX = "MEMORY.md"

_CATEGORIES = {
    "user": Category.IDENTITY,
    "feedback": Category.PREFERENCE,
    "project": Category.PROJECT,
    "reference": Category.GENERAL,
}
_POINTER = re.compile(r"(?:[^\[\n]{0,60}[:：] ?|\W{0,5})\[[^\[\]\n]*\]\(([^()\0]{1,200}\.md)\)")
_NOT_IN_A_SLUG = re.compile("[^A-Za-z0-9]")


def recognises(source: ImportSource) -> bool:
    if source.suffix != ".md":
        return False
    in_place = source.path.name == INDEX or _slug(source.path) is not None
    return in_place or _kind(source.fields(frontmatter.split(source.text)[0])) is not None


def read(source: ImportSource) -> Iterator[Entry]:
    settings, body = frontmatter.split(source.text)
    fields = source.fields(settings)
    kind = _kind(fields)
    if kind:
        name = fields.text("name") or source.path.stem
        entries = read_each(
            [("line 1", body.strip())],
            lambda text: long_notes.split(_fact(text, kind, fields), name),
        )
    else:
        entries = markdown.read(source)
    scope, folder = _home(source.path)
    if kind == "user" and folder is None:
        scope = GLOBAL
    for place, record in entries:
        if not isinstance(record, Note):
            yield Entry(place, record)
        elif (target := pointed_to(record, source.path)) and target.is_file():
            yield Entry(place, Omission("it only points to a file in the same folder"))
        else:
            draft = replace(record.draft, scope=scope)
            yield Entry(place, replace(record, draft=draft, folder=folder or record.folder))
    if kind:
        yield from (Entry("line 1", Unread(name)) for name in fields.unread())


def _kind(fields: Fields) -> str | None:
    kind = str(fields.inner("metadata").get("type") or fields.get("type")).strip().lower()
    return kind if kind in _CATEGORIES else None


def _fact(body: str, kind: str, fields: Fields) -> Note:
    check_decoded(body)
    written = fields.time("modified") or fields.inner("metadata").time("modified")
    draft = Draft(
        text=body or fields.required("description"),
        summary=fields.text("description") if body else None,
        category=_CATEGORIES[kind],
        tags=fields.texts("name"),
        origin=Origin(created_at=written),
    )
    return Note(draft, is_about_person=kind == "user", has_guessed_category=kind != "user")


def pointed_to(note: Note, path: Path) -> Path | None:
    """Give the file that a line of the index leads to, if that is all that the line is for."""
    link = _POINTER.match(note.wording or "") if path.name == INDEX else None
    return path.parent / link[1] if link else None


def _slug(path: Path) -> str | None:
    """Take the slug from a path of the form `projects/<slug>/memory/<file>`."""
    folders = path.parts[-4:-1]
    return folders[1] if folders[::2] == ("projects", "memory") else None


def _home(path: Path) -> tuple[str | None, Path | None]:
    """The scope of the file's facts, or the folder whose project they are about."""
    slug = _slug(path)
    if slug is None:
        return None, path.parent if find_checkout(path.parent) else None
    folder = _folder_of(slug, Path(path.anchor))
    return (None, folder) if folder else (slug.strip("-") or GLOBAL, None)


def _folder_of(slug: str, within: Path) -> Path | None:
    """Find the folder that a slug stands for.

    A slug is a path with a dash for each separator, so only the disk can say which it was.
    """
    spelled = _NOT_IN_A_SLUG.sub("-", str(within))
    if spelled == slug:
        return within
    if not slug.startswith(spelled):
        return None
    try:
        children = sorted(within.iterdir())
    except OSError:
        return None
    return next(filter(None, (_folder_of(slug, child) for child in children)), None)
