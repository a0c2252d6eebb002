"""Hand-written Markdown: CLAUDE.md, AGENTS.md, Cursor's rules, or any list."""

import re
from collections.abc import Iterator, Sequence

from mnemo_tui.core.filesync import bullets, document
from mnemo_tui.core.model.limits import MAX_NAME
from mnemo_tui.core.model.memory import Category, Draft, Status
from mnemo_tui.formats import frontmatter, statements
from mnemo_tui.formats.records import Entry, Note, read_each
from mnemo_tui.formats.source import (
    MARKDOWN_SUFFIXES,
    MEGABYTE,
    STANDARD_INPUT,
    ImportSource,
    check_decoded,
    check_size,
)
from mnemo_tui.formats.statements import MarkdownStatement

MAX_BYTES = 32 * MEGABYTE

_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules")
_NOT_A_MEMORY = re.compile(
    r"""@\S+\Z                              # an included file
    | This\sfile\sprovides\sguidance\sto\s  # Claude Code's boilerplate
    | \[?!\[[^\n]*\)\Z                      # a badge
    | \[[^\]\n]*\]\(\#[^)\s]*\)\Z           # an entry in a table of contents
    | (?:<details>\s*)?<summary>[^\n]*</summary>\Z
    """,
    re.VERBOSE,
)
_ALTERNATIVES = re.compile(r"\{[^{}]*\}")
_FORBIDDING_HEADING = re.compile(
    r"\W*(?:(?:things|what) (?:to )?)?(?:don['’]?ts?|do not|not to|never|avoid|anti-?patterns?"
    r"|forbidden)(?: do)?(?: this| these)?\W*|(?:禁止|不要|避免).{0,3}"
)
_NEGATION = re.compile(r"\b(?:no|not|never|avoid)\b|n['’]t\b|[禁不别勿]|避免", re.IGNORECASE)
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


def read(source: ImportSource) -> Iterator[Entry]:
    check_size(len(source.data), MAX_BYTES)
    linked = document.parse_block(source.text)
    settings, body = frontmatter.split(linked.handwritten if linked else source.text)
    fields = source.fields(settings)
    # A rule's globs say where it applies, which its text leaves unsaid.
    tags = (*fields.texts("tags"), *map(_as_tag, fields.texts("globs") + fields.texts("paths")))
    folder = None if source.path == STANDARD_INPUT else source.path.parent

    def note(statement: MarkdownStatement) -> list[Note]:
        check_decoded(statement.text)
        return [Note(_draft(statement.text, statement.headings, tags), folder=folder)]

    found = (each for each in statements.cut(body) if not _NOT_A_MEMORY.match(each.text))
    return read_each(((f"line {each.line}", each) for each in found), note)


def _as_tag(globs: str) -> str:
    """A comma parts tags, so `*.{ts,tsx}` becomes `*.{ts|tsx}`."""
    return _ALTERNATIVES.sub(lambda found: found[0].replace(",", "|"), globs)


def _draft(text: str, headings: Sequence[str], tags: tuple[str, ...]) -> Draft:
    titles = [each.lower() for each in headings if len(each) <= MAX_NAME]
    category = next(filter(None, map(_category_of, reversed(titles))), None)
    topics = tuple(
        each
        for each in titles
        if not (each.endswith(MARKDOWN_SUFFIXES) or bullets.category_of(f"# {each}"))
    )
    return Draft(
        text=text,
        category=category,
        tags=tags + topics,
        status=Status.PENDING_REVIEW if _is_inverted(text, titles) else Status.ACTIVE,
    )


def _category_of(title: str) -> Category | None:
    suggested = (category for category, words in _TOPICS.items() if words.search(title))
    return bullets.category_of(f"# {title}") or next(suggested, None)


def _is_inverted(text: str, titles: Sequence[str]) -> bool:
    """Without its heading `Never`, the item `Push to main` says the opposite of what was meant."""
    return bool(titles and _FORBIDDING_HEADING.fullmatch(titles[-1]) and not _NEGATION.search(text))
