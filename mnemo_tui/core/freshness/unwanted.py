"""Telling a name that a text wants gone from one that it relies on."""

import re

_CLAUSE_END = re.compile(r"[,;!?，。；！？\n]|\.(?:\s|$)| (?:but|so|by|with|instead(?! of)) ")
_FORBIDS = re.compile(
    r"\b(?:never|do not|don['’]?t|must not|avoid|no longer|instead of|removed?|deleted?|dropped)\b"
    r"(?! (?:forget|skip|bypass)\b)"
    r"|\b(?:not|no|old|former|replaced|moved from|renamed(?: from)?)\W*$"
    r"|(?:不要|(?<![特分级区识类个性])别(?![的名人]))(?!忘)|禁止|不再|[删移]除|删[掉了]",
    re.IGNORECASE | re.ASCII,
)
_WAS_REMOVED = re.compile(
    r"\W*(?:\w+ ){0,3}(?:removed|deleted|dropped|gone|replaced|renamed|moved|no longer exists)\b"
    r"|\W*[已被经]{1,2}(?:[删移]|废弃)",
    re.IGNORECASE | re.ASCII,
)


def is_unwanted(text: str, spelling: str) -> bool:
    """Whether the text names this only to forbid it, or to say that it was removed."""
    clauses = [each.partition(spelling) for each in _CLAUSE_END.split(text) if spelling in each]
    unwanted = [
        _FORBIDS.search(re.sub("`[^`]*`", "", before)) or _WAS_REMOVED.match(after)
        for before, _, after in clauses
    ]
    return bool(unwanted) and all(unwanted)
