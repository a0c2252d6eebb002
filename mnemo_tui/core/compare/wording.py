"""Whether two texts say the same thing beyond doubt."""

import re
import unicodedata

from mnemo_tui.core.tokens import CJK

_LETTER = rf"[^\W{CJK}]"
_PIECE = re.compile(rf"[-.]{{0,2}}{_LETTER}+(?:[-./:',]{_LETTER}+)*|[^\s.,;:!\"'`。、“”「」—-]")
_LIST_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_CASE_MATTERS = re.compile(r"^-|[_/]|^[kKmMgG][bB]$|\d[A-Za-z]{1,2}$")
_OPENING_PHRASE = re.compile(
    r"((?:before|after|for|in|on|when|during|if) [^,.;]{1,80}), ([^,;]+)", re.IGNORECASE
)
_COURTESY = re.compile(
    r"(?:(?:please|note that|note:|remember that|remember to|remember:) |请记住|记住|请(?!求))+",
    re.IGNORECASE,
)
_FILLERS = frozenset({"a", "an", "the", "please", "的"})
# Only these lose their ending: a stemmer would also join "http" with "https".
_VERBS = "use prefer like dislike want need run live work require deploy listen own keep"
_SPELLINGS = {f"{verb}s": verb for verb in _VERBS.split()} | {
    "don't": "do not",
    "doesn't": "do not",
    "does": "do",
    "isn't": "is not",
    "aren't": "are not",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shouldn't": "should not",
    "mustn't": "must not",
    "i'm": "i am",
    "it's": "it is",
    "each": "every",
}
_RESPELLED = frozenset(" ".join(_SPELLINGS.values()).split())


def wording(text: str) -> tuple[str, ...]:
    """A text without its case, spacing, punctuation, articles and contractions.

    Word order, symbols and the case of flags and paths stay, since each can change the meaning.
    """
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
    if courtesy := _COURTESY.match(plain):
        plain = plain[courtesy.end() :]
    if opening := _OPENING_PHRASE.fullmatch(plain):
        plain = f"{opening[2]} {opening[1]}"
    found: list[str] = []
    for piece in _PIECE.findall(_LIST_COMMA.sub(" ", plain)):
        is_label = piece == "A" and bool(found)
        word = piece if is_label or _CASE_MATTERS.search(piece) else piece.casefold()
        is_emphasis = word == "always" and found[-1:] != ["not"]
        if word not in _FILLERS and not is_emphasis:
            found += _SPELLINGS.get(word, word).split()
    if found[1:] and found[0] in ("i", "user") and found[1] in ("prefer", "like", "dislike"):
        del found[0]
    return tuple(found) or (text,)


def is_restatement(first: str, second: str) -> bool:
    return wording(first) == wording(second)


def fixed_words(words: tuple[str, ...]) -> list[str]:
    """The words of a wording that every text with that wording holds as they are."""
    return [word for word in words if word not in _RESPELLED]
