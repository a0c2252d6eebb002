"""Text for the screen. All that the user or an agent wrote passes through `literal`.

Widgets are only ever given `Content`, never a string, so nothing is read as markup.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from os.path import commonprefix

from rich.cells import cell_len, chop_cells
from textual.content import Content, Span

from mnemo_tui.core.display import one_line, printable
from mnemo_tui.core.text import tokens

MATCH = "bold underline $accent"
CODE = "$text-secondary"

_WORD = re.compile(rf"[{tokens.CJK}]+|[^\W_{tokens.CJK}]+")
_UNBREAKABLE = re.compile(rf"(?:[{tokens.CJK}][，。、；：！？）》」]?|[^\s{tokens.CJK}]+|\s) *")
_FENCED = re.compile(r"```[\w+-]*\n(?P<block>(?s:.+?))\n```")
# The stars of `src/**/*.py` and of `**kwargs` are not emphasis.
_MARKDOWN = re.compile(
    _FENCED.pattern + r"|(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n](?:.*?[^`\n])??)(?P=ticks)(?!`)"
    r"|(?<![\w*/])\*\*(?P<bold>[^\s*/](?:.*?[^\s*/])??)\*\*(?![\w*/])",
    re.ASCII,
)
_ALIKE_LENGTH = 10


def literal(text: str, style: str = "") -> Content:
    return Content.styled(printable(text).expandtabs(4), style)


def line(text: str, style: str = "") -> Content:
    """Like `literal`, with line breaks turned into spaces."""
    return literal(one_line(text) if "\n" in text else text, style)


def formatted(text: str, style: str = "") -> Content:
    """Like `literal`, with Markdown's `code` and **bold** shown as such. Nothing else is read."""
    parts, done = [], 0
    for found in _MARKDOWN.finditer(text):
        code = found["code"] or found["block"]
        inner = literal(code, CODE) if code else formatted(found["bold"], "bold")
        parts += [literal(text[done : found.start()]), inner]
        done = found.end()
    if not parts:
        return literal(text, style)
    return Content().join([*parts, literal(text[done:])]).stylize_before(style)


def formatted_line(text: str, style: str = "") -> Content:
    """Like `formatted`, on one line."""
    return formatted(one_line(_FENCED.sub(r"``\g<block>``", text)), style)


def muted(text: str) -> Content:
    return literal(text, "$muted")


def key_hint(key: str, hint: str) -> Content:
    return line(key, "bold $accent") + muted(f" {hint}")


def dotted(*parts: Content | str | None) -> Content:
    """The parts that are there, with dots between them."""
    shown = (line(part) if isinstance(part, str) else part for part in parts if part)
    return Content.styled(" · ", "$faint").join(shown)


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 0), ellipsis=True, pad=True)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its end. It is `left` that gets cut."""
    return fit(left, width - right.cell_length - 1) + " " + right if right else fit(left, width)


def wrap(content: Content, width: int) -> list[Content]:
    """Break at spaces and between CJK characters, measuring in cells."""
    return [
        part
        for paragraph in content.split(allow_blank=True)
        for part in paragraph.divide(list(_breaks(paragraph.plain, max(width, 2))))
    ]


def _breaks(text: str, width: int) -> Iterator[int]:
    used = 0
    for found in _UNBREAKABLE.finditer(text):
        start, chunk = found.start(), found[0].rstrip()
        for piece in _pieces(chunk, width):
            if used and used + cell_len(piece) > width:
                yield start
                used = 0
            used += cell_len(piece)
            start += len(piece)
        used += len(found[0]) - len(chunk)


def _pieces(word: str, width: int) -> list[str]:
    """Break a word into pieces that fit the width.

    A word that no line can hold breaks after a slash if it can, and otherwise anywhere.
    """
    if cell_len(word) <= width:
        return [word]
    return [piece for part in re.split("(?<=/)", word) for piece in chop_cells(part, width)]


def highlight(content: Content, typed: str) -> Content:
    """Mark where the typed words begin a word, or lie inside a run of CJK."""
    wanted = tokens.words(typed)
    spans = []
    for found in _WORD.finditer(content.plain) if wanted else ():
        word, start = tokens.fold(found[0]), found.start()
        for each in wanted:
            place = word.find(each)
            if place == 0 or (place > 0 and tokens.is_cjk(each)):
                spans.append(
                    Span(start + place, min(start + place + len(each), found.end()), MATCH)
                )
    return content.add_spans(spans)


def around_match(content: Content, width: int) -> Content:
    """Drop the start of a line whose first match would otherwise be cut off."""
    first = next((span for span in content.spans if span.style == MATCH), None)
    if first is None or cell_len(content.plain[: first.end]) < width:
        return content
    return muted("…") + content[max(0, first.start - width // 4) :]


def lookalikes(texts: Iterable[str]) -> dict[str, str]:
    """For each text that begins as another does, the other that agrees with it the longest."""
    best: dict[str, tuple[int, str]] = {}
    for pair in pairwise(sorted(set(texts))):
        if pair[0][:_ALIKE_LENGTH] == pair[1][:_ALIKE_LENGTH]:
            shared = len(_shared_start(*pair))
            for one, other in (pair, pair[::-1]):
                best[one] = max(best.get(one, (0, "")), (shared, other))
    return {text: other for text, (_, other) in best.items()}


def told_apart(content: Content, other: Content, width: int) -> Content:
    """Drop the middle of a line that, once cut to the width, would look like the other."""
    shared = _shared_start(content.plain, other.plain)
    if content.cell_length <= width or cell_len(shared) < width // 2:
        return content
    word = max(shared.rfind(" ") + 1, len(shared) - _ALIKE_LENGTH)
    start = content.truncate(max(width // 4, width - content[word:].cell_length - 3)).plain
    kept = len(start.rpartition(" ")[0] or start)
    return content[:kept] + muted(" … ") + content[word:] if word > kept + 3 else content


def _shared_start(one: str, other: str) -> str:
    return commonprefix([one, other])  # noqa: RUF071 (they are not paths)


def bar(share: float, width: int, style: str) -> Content:
    """Draw a bar, which is never empty for a share above nothing."""
    return fit(Content.styled("▆" * max(round(share * width), share > 0), style), width)


def gauge(share: float, width: int, style: str) -> Content:
    filled = round(min(max(share, 0), 1) * width)
    return Content.assemble(("━" * filled, style), ("─" * (width - filled), "$faint"))
