"""What a bullet says, apart from the way a Markdown formatter has spelled and wrapped it."""

import hashlib
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from mnemo_tui.core.text.tokens import CJK

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_UNSPACED = f"{CJK}\u2014\u2018-\u201d\u2026\u3000-\u303f\uff00-\uffef"
_PLAIN = re.compile(r"[^\W\d_][^\\*_`<&\[\]@\n\t]*")
_QUOTED_IMPORT = re.compile(r"`(@[^\s`]+)`")
_ESCAPED_STAR = re.compile(r"\S\\\*|\\\*\S")
_TWO_UNDERSCORES = re.compile(r"(?<!_)__(?!_)")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_MARKS = {"list_item_open": " - ", "hr": " --- ", "blockquote_open": " > ", "heading_open": " # "}


@lru_cache(maxsize=4096)
def fingerprint(text: str) -> str:
    """A digest that two texts share if only a formatter tells them apart."""
    return hashlib.sha256(_gist(text).encode()).hexdigest()[:32]


def letters(text: str) -> str:
    """A much cheaper key that no formatter changes, for finding the texts worth comparing."""
    return _NOT_LETTERS.sub("", text)


def is_repair(edited: str, earlier: str) -> bool:
    """Whether the edit takes back what a formatter does, as from `**init**` to `__init__`."""
    fewer_escapes = len(_ESCAPED_STAR.findall(edited)) < len(_ESCAPED_STAR.findall(earlier))
    more_pairs = len(_TWO_UNDERSCORES.findall(edited)) > len(_TWO_UNDERSCORES.findall(earlier))
    return fewer_escapes or more_pairs


def respelled(edited: str, earlier: str) -> str:
    """An edited bullet, with the words that the edit left alone spelled as they were before."""
    if is_repair(edited, earlier):
        return edited
    new, old = _pieces(edited), _pieces(earlier)
    runs = SequenceMatcher(None, [*map(_key, old)], [*map(_key, new)], autojunk=False)
    text = "".join(
        "".join(old[start:end] if kind == "equal" else new[first:last])
        for kind, start, end, first, last in runs.get_opcodes()
    )
    if "\n" not in earlier and not text.isascii():
        text = re.sub(f"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])(?<![。！？：；]\n)", "", text)
    return text if fingerprint(text) == fingerprint(edited) else edited


def _gist(text: str) -> str:
    if not _PLAIN.fullmatch(text):
        tokens = _parser().parse(_QUOTED_IMPORT.sub(r"\1", text))
        # Prettier takes some underscores and stars for emphasis that Markdown does not.
        text = "".join(_said(tokens)).replace("_", "*").replace("\\@", "@")
    text = " ".join(text.split())
    # Chinese is wrapped between any two characters, and unwrapped with or without a space.
    return text if text.isascii() else re.sub(f" ?([{_UNSPACED}]) ?", r"\1", text)


def _said(tokens: "list[Token]") -> Iterator[str]:
    for token in tokens:
        if token.type in ("fence", "code_block"):
            # Indentation matters in code, so it must outlast the folding of white space.
            yield f" ```{token.info} " + re.sub(
                r"(?m)^ +", lambda m: "·" * len(m[0]), token.content
            )
        elif token.type == "code_inline":
            yield f"`{token.content.strip()}`"
        elif token.type in ("link_open", "image") and token.markup != "autolink":
            yield f"[{token.attrs}{token.content}"
        elif token.type.startswith(("em_", "strong_")):
            yield token.markup
        elif token.children is not None:
            yield from _said(token.children)
        elif token.block or token.type.endswith("break"):
            yield _MARKS.get(token.type, " ") + token.content
        else:
            yield token.content


def _pieces(text: str) -> list[str]:
    """Words, single Chinese characters, and the white space between them."""
    return re.findall(rf"\s+|[{_UNSPACED}]|[^\s{_UNSPACED}]+", text)


def _key(piece: str) -> str:
    """Reduce a piece to what no formatter changes. All list marks and rules count as one dash."""
    if piece.isspace():
        return " "
    bare = _QUOTED_IMPORT.sub(r"\1", piece).replace("\\", "").replace("_", "*")
    return "-" if re.fullmatch(r"[*+]|[*-]{3,}", bare) else bare.strip("<>") or bare


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("reference")
