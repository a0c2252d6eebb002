"""Hand-written Markdown: CLAUDE.md, AGENTS.md, Cursor's rules, or any list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mnemo_tui.core.filesync import bullets, document
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.limits import MAX_NAME, tidy_paths
from mnemo_tui.formats import frontmatter, long_notes, statements
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.markup import LeftOut
from mnemo_tui.formats.records import Entry, Note, Omission, Record, Unread, read_each
from mnemo_tui.formats.source import (
    MARKDOWN_SUFFIXES,
    MEGABYTE,
    STANDARD_INPUT,
    ImportSource,
    check_decoded,
    check_size,
)

MAX_BYTES = 32 * MEGABYTE

_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules")
_RULE_NAMES = (*_RULE_FILES, "*.mdc", "*.instructions.md", "copilot-instructions.md")
_RULE_FOLDERS = (
    ".claude/rules",
    ".cursor/rules",
    ".clinerules",
    ".github/instructions",
    ".serena/memories",
    "memory-bank",
)
_NOT_A_MEMORY = {
    "a line that includes another file": r"@\S+",
    "a description of the file itself": (
        r"This (?:file|document) (?:provides|tracks|records|outlines|describes|documents) "
        r"(?:(?!\. [A-Z]).)*"
    ),
    "an image or a badge": r"\[?!\[[^\n]*\)",
    "a table of contents": r"(?:\s*(?:(?:[-*]|[\d.]+) )?\[[^\]\n]*\]\(#[^)\s]*\))+",
}
# What git checks out for a symlink where there are none, as on Windows.
_SYMLINK = re.compile(r"[\w./-]+\.mdc?")
_GLOBS = ("globs", "paths", "applyTo")
_EVERYWHERE = frozenset({"*", "**", "**/*"})
_TOPICS = {
    Category.IDENTITY: re.compile(r"\b(?:about me|who i am|profile)\b|关于我|身份"),
    Category.CODING_STYLE: re.compile(
        r"\b(?:code style|formatting|naming)\b|代码风格|编码规范|命名"
    ),
    Category.TOOL_PREF: re.compile(r"\b(?:tools|tooling)\b|工具"),
    Category.WORKFLOW: re.compile(r"\b(?:workflows?|git|commits|pull requests)\b|流程|工作流"),
    Category.PROJECT: re.compile(r"\b(?:architecture|structure|commands)\b|架构|目录结构"),
    Category.CASE: re.compile(r"\b(?:troubleshooting|known issues)\b|排查|已知问题"),
    Category.PREFERENCE: re.compile(r"偏好"),
}


def recognises(source: ImportSource) -> bool:
    if source.suffix in MARKDOWN_SUFFIXES or source.path.name in _RULE_FILES:
        return True
    return source.is_untyped and any(bullets.is_bullet(line) for line in source.first_lines)


def is_rules_file(path: Path) -> bool:
    """Whether some tool keeps an agent's rules or notes under this name."""
    return any(map(path.match, _RULE_NAMES)) or is_rules_folder(path.parent)


def is_rules_folder(folder: Path) -> bool:
    return any(each.match(name) for each in (folder, *folder.parents) for name in _RULE_FOLDERS)


def read(source: ImportSource) -> Iterator[Entry]:
    check_size(len(source.data), MAX_BYTES)
    if _SYMLINK.fullmatch(source.text):
        yield Entry("line 1", Omission("the file only names another file"))
        return
    linked = document.parse_block(source.text)
    settings, body = frontmatter.split(linked.handwritten if linked else source.text)
    fields = source.fields(settings)
    tags, paths = fields.texts("tags"), _paths(fields)
    folder = None if source.path == STANDARD_INPUT else source.path.parent

    def records(part: statements.Part) -> Sequence[Record]:
        if isinstance(part, LeftOut):
            return [Omission(part.cause)]
        check_decoded(part.context + part.text)
        if cause := _why_no_memory(part.text):
            return [Omission(cause)]
        draft = replace(_draft(part.text, part.headings, tags), paths=paths)
        note = Note(draft, folder=folder, has_guessed_category=True, wording=part.text)
        return long_notes.titled(note, part.context)

    yield from (Entry("line 1", Unread(name)) for name in fields.unread())
    if linked and linked.bullets:
        cause = "mnemo's own block, which `mnemo link` reads"
        yield Entry(f"line {linked.bullet_lines[0]}", Omission(cause))
    yield from read_each(((f"line {each.line}", each) for each in statements.parts(body)), records)


def _why_no_memory(text: str) -> str | None:
    return next((cause for cause, form in _NOT_A_MEMORY.items() if re.fullmatch(form, text)), None)


def _paths(settings: Fields) -> tuple[str, ...]:
    """Read where a rule of Cursor, Claude Code or Copilot applies, unless that is everywhere."""
    paths = tidy_paths(each for name in _GLOBS for each in settings.texts(name))
    is_always = str(settings.get("alwaysApply")).strip().lower() == "true"
    return () if is_always or not _EVERYWHERE.isdisjoint(paths) else paths


def _draft(text: str, headings: Sequence[str], tags: tuple[str, ...]) -> Draft:
    titles = [each.lower() for each in headings if len(each) <= MAX_NAME]
    category = next(filter(None, map(_category_of, reversed(titles))), None)
    topics = tuple(
        each
        for each in titles
        if not (each.endswith(MARKDOWN_SUFFIXES) or bullets.category_of(f"# {each}"))
    )
    return Draft(text=text, category=category, tags=tags + topics)


def _category_of(title: str) -> Category | None:
    suggested = (category for category, words in _TOPICS.items() if words.search(title))
    return bullets.category_of(f"# {title}") or next(suggested, None)
