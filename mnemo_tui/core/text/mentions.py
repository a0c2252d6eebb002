"""The names of things that a text speaks of."""

import re
from collections.abc import Iterator

from mnemo_tui.core.text import glossary, stop_words

_MAX_NAMES = 24
# These are slow to compile, so that waits until a text needs them.
_QUOTED = (
    r"「([^「」\n]{2,40})」|《([^《》\n]{1,40})》|“([^“”\n]{2,40})”"
    r'|(?<![a-zA-Z0-9])"([^"\s][^"\n]{1,39})"'
    r"|(?<![a-zA-Z0-9])'([^'\s][^'\n]{1,39})'(?![a-zA-Z0-9])"
)
_LETTER = r"A-Za-z0-9\u00c0-\u024f"
_CAPITALISED = rf"[a-z]?[A-Z\u00c0-\u00de][{_LETTER}]{{1,30}}(?:\.js)?(?![{_LETTER}])"
_CAPITALISED_RUN = rf"(?<![{_LETTER}_/.-]){_CAPITALISED}(?: {_CAPITALISED}){{0,4}}"
_WORD = r"[a-zA-Z0-9]+"
_SENTENCE_START = r"(?:^|[.!?:;\n]\s)[\s\"'(*-]*$"
_CALLED = (
    r"(?:我叫|[他她它]叫|名叫|叫做|名字是|名称是)([\u4e00-\u9fff]{2,6})(?![\u4e00-\u9fff])"
    r"|\b(?:aka|also known as|codenamed|named) ([\w-]{2,30})"
)
# What shows that the capitalised first word of a sentence is a name.
_AFTER_A_NAME = (
    r"['’]s\b|\s?[\u4e00-\u9fff]| (?:is|was|has|uses|runs|owns|works|leads|lives|likes|prefers"
    r"|manages|maintains|depends|stores|keeps|handles|reviews|reports|joined|wrote)\b"
)
_NOT_NAMES = (
    stop_words.ENGLISH
    | {"use", "uses", "using", "prefer", "prefers", "always", "never", "avoid", "run", "ask"}
    | {"user", "ok", "hi", "hey", "thanks", "today", "yesterday"}
)


def extract(text: str) -> list[str]:
    """Quoted, titled, capitalised and introduced names, and well-known tools."""
    called = (first or second for first, second in re.findall(_CALLED, text))
    tools = (word for word in re.findall(_WORD, text) if glossary.is_tool(word.lower()))
    found: dict[str, str] = {}
    for name in (*quoted(text), *capitalised(text), *called, *tools):
        if name.lower() not in _NOT_NAMES:
            found.setdefault(name.casefold(), name)
    return list(found.values())[:_MAX_NAMES]


def quoted(text: str) -> list[str]:
    return [name for groups in re.findall(_QUOTED, text) if (name := "".join(groups).strip())]


def capitalised(text: str) -> Iterator[str]:
    for run in re.finditer(_CAPITALISED_RUN, text):
        words = run[0].split()
        while words and words[0].lower() in _NOT_NAMES:
            del words[0]
        if words and not _only_opens_a_sentence(run):
            yield " ".join(words)


def _only_opens_a_sentence(run: re.Match[str]) -> bool:
    plain_word = " " not in run[0] and run[0].istitle()
    lead = run.string[max(0, run.start() - 8) : run.start()]
    opens = re.search(_SENTENCE_START, lead) is not None
    return plain_word and opens and not re.compile(_AFTER_A_NAME).match(run.string, run.end())
