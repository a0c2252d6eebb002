"""Whether two texts say the same thing beyond doubt."""

import re
import unicodedata

from mnemo_tui.core.text.tokens import CJK

_LETTER = rf"[^\W{CJK}]"
_PIECE = re.compile(rf"[-.]{{0,2}}{_LETTER}+(?:[-./:',]{_LETTER}+)*|[^\s.,;:!\"'`。、“”「」—-]")
_LIST_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_CASE_MATTERS = re.compile(r"^-|[_/]|^[kKmMgG][bB]$|\d[A-Za-z]{1,2}$")
_OPENING_PHRASE = re.compile(
    r"((?:before|after|for|in|on|when|during|if) [^,.;]{1,80}), ([^,;]+)", re.IGNORECASE
)
_PREAMBLE = re.compile(
    r"(?:(?:please|note that|note:|remember that|remember to|remember:|(?:make|be) sure to) "
    r"|请记住|记住|记得|请(?!求))+",
    re.IGNORECASE,
)
_FILLERS = frozenset({"a", "an", "the", "please", "的"})
_SPEAKERS = ("i", "we", "user")
# Only these lose their ending: a stemmer would also join "http" with "https".
_VERBS = """
    use/using prefer/preferring like/liking dislike/disliking want/wanting need/needing run/running
    live/living work/working require/requiring deploy/deploying listen/listening own/owning
    keep/keeping commit/committing push/pushing merge/merging install/installing write/writing
    manage/managing store/storing format/formatting release/releasing delete/deleting edit/editing
    build/building avoid/avoiding
"""
_GERUNDS = {gerund: verb for verb, gerund in (each.split("/") for each in _VERBS.split())}
_INFLECTIONS = _GERUNDS | {f"{verb}s": verb for verb in _GERUNDS.values()}
_SPELLINGS = {
    "don't": "do not",
    "doesn't": "do not",
    "never": "do not",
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
    "at": "in",
    "on": "in",
}
_CHINESE_SPELLINGS = {
    "之前": "前",
    "之后": "后",
    "需要": "要",
    "必须": "要",
    "使用": "用",
    "采用": "用",
    "用的是": "用",
    "偏好": "喜欢",
    "禁止": "不要",
}
# "不需要" lifts a duty, where "不要" forbids.
_CHINESE = re.compile(f"(?<![不非])(?:{'|'.join(_CHINESE_SPELLINGS)})")
# "Is listening" says no more than "listens", nor "before you commit" than "before committing".
_GRAMMAR = re.compile(
    rf"\b(?:(?:is|are|am) (?=(?:{'|'.join(_GERUNDS)})\b)|(?:(?<=before )|(?<=after ))(?:you|we) )"
)
_PURPOSE = re.compile(rf"\bfor (?=(?:{'|'.join(_GERUNDS)})\b)")
_RESPELLED = frozenset(
    [*" ".join(_SPELLINGS.values()).split(), *"".join(_CHINESE_SPELLINGS.values()), "to", "prefer"]
)


def wording(text: str) -> tuple[str, ...]:
    """A text without its case, spacing, punctuation, articles and a few turns of grammar.

    Word order, symbols and the case of flags and paths stay, since each can change the meaning.
    """
    found = _words(_plain(text))
    if found[1:] and found[0] in _SPEAKERS and found[1] in ("prefer", "like", "dislike", "use"):
        del found[0]
    if found[:1] == ["like"]:
        found[0] = "prefer"
    return tuple(found) or (text,)


def is_restatement(first: str, second: str) -> bool:
    return wording(first) == wording(second)


def fixed_words(words: tuple[str, ...]) -> list[str]:
    """The words of a wording that every text with that wording holds, but for their endings."""
    return [word for word in words if word not in _RESPELLED]


def _plain(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
    if preamble := _PREAMBLE.match(plain):
        plain = plain[preamble.end() :]
    if opening := _OPENING_PHRASE.fullmatch(plain):
        plain = f"{opening[2]} {opening[1]}"
    plain = _CHINESE.sub(lambda found: _CHINESE_SPELLINGS[found[0]], plain)
    return _LIST_COMMA.sub(" ", plain)


def _words(plain: str) -> list[str]:
    kept: list[str] = []
    for piece in _PIECE.findall(plain):
        is_label = piece == "A" and bool(kept)
        word = piece if is_label or _CASE_MATTERS.search(piece) else piece.casefold()
        is_emphasis = word == "always" and kept[-1:] != ["not"]
        if word not in _FILLERS and not is_emphasis:
            kept += _SPELLINGS.get(word, word).split()
    spoken = _PURPOSE.sub("to ", _GRAMMAR.sub("", " ".join(kept)))
    return [_INFLECTIONS.get(word, word) for word in spoken.split()]
