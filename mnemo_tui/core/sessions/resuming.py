"""Telling a prompt that asks for earlier work, and the work that it asks for."""

import re
from collections.abc import Iterable

from mnemo_tui.core.text import stop_words, tokens

# These are compiled only once a prompt needs them.
_LOOKS_BACK = (
    r"\b(?:where (?:were|was|did|had|have) (?:we|i|you)(?: (?:at|leave|left|stop\w*|got|get))?"
    r"|where (?:we|i|you) (?:were|was|stopped)|le(?:ft|ave) (?:it |things )?off"
    r"|(?:last|previous|earlier|other) (?:time|session)|yesterday)\b"
    r"|上次|上回|昨天|[做弄改写说进行]+到哪[里儿]?"
)
# In the middle of a session, these mean its own work.
_GOES_ON = (
    r"\b(?:pick(?:ing)? (?:\w+ )?up|carry on|continue|resume|finish|back to|where are we"
    r"|what (?:was|were|did|have) (?:we|i|you) \w+|(?:status|state) of|how far)\b"
    r"|之前做|继续|接着|进展|进度"
)
_ANY_CUE = f"(?ai){_LOOKS_BACK}|{_GOES_ON}"
_ASKS_WHERE = (
    r"(?ai)(?:\bwhere (?:were|was|are) (?:we|i)(?= (?:at|on|with)\b|\W*$)"
    r"|\bwhere did (?:we|i|you) (?:leave (?:it |things )?off|stop|get to)\b"
    r"|(?:[做弄改说]|进行)到哪)[^,，]*$"
)
_NEXT_SENTENCE = r"(?:[.?!]\s|[。？！\n])\W*\w"
_VAGUE = (
    "work working job task thing stuff done doing left off far ok okay please again remind "
    "session time progress status 工作 任务 我们 那个 一下 怎么 么样 如何 怎样"
)
_LONGEST_ASK = 200


def asks_to_resume(prompt: str) -> bool:
    """Tell whether a prompt asks to resume earlier work.

    A long prompt brings its own context, so only a short one counts.
    """
    return len(prompt) <= _LONGEST_ASK and re.search(_ANY_CUE, prompt) is not None


def looks_back(prompt: str) -> bool:
    """Whether a prompt asks for another session's work even in the middle of this one."""
    return re.search(f"(?ai){_LOOKS_BACK}", prompt) is not None


def only_asks_where(prompt: str) -> bool:
    """Tell whether a prompt asks where some work stands, and nothing besides."""
    is_one_sentence = asks_to_resume(prompt) and not re.search(_NEXT_SENTENCE, prompt)
    return is_one_sentence and re.search(_ASKS_WHERE, prompt) is not None


def subject_of(text: str) -> set[str]:
    """The terms that say what a text is about, beside its wish to resume."""
    idle = stop_words.ENGLISH | stop_words.CHINESE | set(_VAGUE.split())
    return {
        tokens.stem(term)
        for term in tokens.surface_terms(re.sub(_ANY_CUE, " ", text))
        if len(term) > 1 and term not in idle and not (tokens.is_cjk(term) and idle & set(term))
    }


def coverage(subject: set[str], texts: Iterable[str]) -> float:
    """The share of a subject's terms that begin a word of the texts, which are too many to stem."""
    text = " ".join(texts).lower()
    starts = (term.removesuffix("i") if term[4:] else term for term in subject)
    held = (each in text and re.search(rf"(?<![a-z]){re.escape(each)}", text) for each in starts)
    return sum(map(bool, held)) / len(subject)
