"""Developers' vocabulary: terms in Chinese and English, and what well-known tools are for."""

import re
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path

from mnemo_tui.core.text import stop_words, tokens

EDITION = 2

_LONGEST_TERM = 5
_FOREIGN = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f\u1e00-\u1eff]+")
_LATIN_WORD = re.compile(r"[a-zA-Z\u00aa-\u024f\u1e00-\u1eff]+")
_WIDE_PUNCTUATION = re.compile("[\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
_CHARACTERS_A_WORD = 2


def cut(run: str, known: Container[str]) -> Iterator[str]:
    """A run of CJK characters as the longest known terms, and single characters between them."""
    start = 0
    while start < len(run):
        size = next((n for n in range(_LONGEST_TERM, 1, -1) if run[start : start + n] in known), 1)
        yield run[start : start + size]
        start += size


def chinese_terms(run: str) -> list[str]:
    return [piece for piece in cut(run, _english()) if piece in _english()]


def english_for(chinese: str) -> tuple[str, ...]:
    return _english().get(chinese, ())


def chinese_for(stems: tuple[str, ...]) -> tuple[str, ...]:
    """Give the Chinese terms for the stems of one English term."""
    return _chinese().get(stems, ())


def is_tool(word: str) -> bool:
    return word in _purposes()


def purpose_of(tool: str) -> str | None:
    return _purposes().get(tool)


def with_purposes(text: str) -> str:
    """The text, then what the tools that it names are for."""
    purposes = dict.fromkeys(filter(None, map(_purposes().get, tokens.words(text))))
    return f"{text} ({', '.join(purposes)})" if purposes else text


def has_foreign_script(text: str) -> bool:
    return not text.isascii() and _FOREIGN.search(text) is not None


def in_english(text: str) -> tuple[str, float]:
    """What a model that reads only Latin script can be shown, and the share of the text in it.

    Such a model finds all texts in another script alike, so what has no translation is left out.
    """
    read, lost = len(_LATIN_WORD.findall(text)), 0.0

    def translated(run: re.Match[str]) -> str:
        nonlocal read, lost
        pieces = list(cut(run[0], chinese_words()))
        english = [_english()[piece][0] for piece in pieces if piece in _english()]
        read += len(english)
        lost += sum(piece not in chinese_words() for piece in pieces) / _CHARACTERS_A_WORD
        return f" {' '.join(english)} "

    shown = _WIDE_PUNCTUATION.sub(" ", _FOREIGN.sub(translated, text))
    return shown, read / (read + lost) if read else 0.0


@cache
def chinese_words() -> frozenset[str]:
    return stop_words.CHINESE.union(_english())


@cache
def _english() -> dict[str, tuple[str, ...]]:
    return {
        chinese: tuple(english.split(", "))
        for english, spellings in _entries("glossary.txt")
        for chinese in spellings
    }


@cache
def _chinese() -> dict[tuple[str, ...], tuple[str, ...]]:
    found: dict[tuple[str, ...], tuple[str, ...]] = {}
    for english, spellings in _entries("glossary.txt"):
        for term in english.split(", "):
            stems = tuple(tokens.terms(term))
            found[stems] = (*found.get(stems, ()), *spellings)
    return found


@cache
def _purposes() -> dict[str, str]:
    return {tool: purpose for purpose, tools in _entries("tool_kinds.txt") for tool in tools}


def _entries(filename: str) -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_name(filename).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            left, right = line.split(" = ")
            yield left, right.split()
