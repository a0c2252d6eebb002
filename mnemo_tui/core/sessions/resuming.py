"""Telling a prompt that asks for earlier work, and the work that it asks for."""

import re
from collections.abc import Iterable

from mnemo_tui.core.text import stop_words, tokens

# Both are compiled only once a prompt needs them.
_ENGLISH = (
    r"\b(?:where (?:were|was|are|did|had|have) (?:we|i|you)"
    r"(?: (?:at|leave|left|stop\w*|get to|got to|get))?|where (?:we|i|you) (?:were|was|stopped)"
    r"|le(?:ft|ave) (?:it |things )?off|pick(?:ing)? (?:\w+ )?up (?:where|from|on|the)|carry on"
    r"|(?:continue|resume|finish)(?= (?:the|my|our|with|on|work\w*|what|from|where)\b)"
    r"|(?:get|go|going|come) back to|what (?:was|were|did|have) (?:we|i|you) \w+"
    r"|(?:last|previous|earlier) (?:time|session)|yesterday|(?:status|state) of|how far)\b"
)
_CHINESE = r"上次|上回|昨天|之前做|[做弄改写说进行]+到哪[里儿]?|继续|接着|进展|进度"
_VAGUE = (
    "work working job task thing stuff done doing left off far ok okay please again remind "
    "session time continue resume finish 工作 任务 我们 那个 一下 怎么 么样 如何 怎样"
)
_LONGEST_ASK = 200


def asks_to_resume(prompt: str) -> bool:
    """A long prompt brings its own context, so only a short one counts."""
    return len(prompt) <= _LONGEST_ASK and _cue(prompt).search(prompt) is not None


def subject_of(text: str) -> set[str]:
    """The terms that say what a text is about, beside its wish to resume."""
    idle = stop_words.ENGLISH | stop_words.CHINESE | set(_VAGUE.split())
    return {
        tokens.stem(term)
        for term in tokens.surface_terms(_cue(text).sub(" ", text))
        if len(term) > 1 and term not in idle and not (tokens.is_cjk(term) and idle & set(term))
    }


def coverage(subject: set[str], texts: Iterable[str]) -> float:
    """The share of a subject's terms that the texts hold."""
    return len(subject & set(tokens.terms(" ".join(texts)))) / len(subject)


def _cue(text: str) -> re.Pattern[str]:
    pattern = _ENGLISH if text.isascii() else f"{_ENGLISH}|{_CHINESE}"
    return re.compile(pattern, re.IGNORECASE | re.ASCII)
