"""Citations, and checks on what a language model wrote against the texts it was given."""

import re
from collections.abc import Mapping, Sequence

from mnemo_tui.core.text import compare, sentences, tokens

_CITATION = re.compile(r"\[#(\d{1,18})\]")
_CITED_CLAIM = re.compile(r"((?:\[#\d{1,18}\][ ,]?)+)")
_MIN_SUPPORT = 0.5


def cite(memory_id: int) -> str:
    return f"[#{memory_id}]"


def is_supported(claim: str, sources: Sequence[str]) -> bool:
    """Half of the claim's words and all its numbers stand in sources that do not all deny it."""
    evidence = " ".join(sources)
    claimed = {term for term in tokens.terms(claim) if len(term) > 2 or tokens.is_cjk(term)}
    shared = claimed & set(tokens.terms(evidence))
    enough = bool(claimed) and len(shared) >= _MIN_SUPPORT * len(claimed)
    is_denied = all(compare.says_otherwise(claim, source) for source in sources)
    return enough and _numbers(claim) <= _numbers(evidence) and not is_denied


def grounded_sentences(text: str, sources: Mapping[int, str]) -> tuple[list[str], float]:
    """The sentences that cite only real sources which support them, and their share of all."""
    *parts, tail = _CITED_CLAIM.split(text)
    kept, total = [], int(bool(tokens.words(tail)))
    for passage, citations in zip(parts[::2], parts[1::2], strict=True):
        # A citation covers the sentence it closes; any before that one are uncited.
        *uncited, claim = sentences.split(passage.lstrip(".!?。！？-* \n")) or [""]
        total += len(uncited) + 1
        ids = list(dict.fromkeys(map(int, _CITATION.findall(citations))))
        if set(ids) <= sources.keys() and is_supported(claim, [sources[each] for each in ids]):
            kept.append(f"{claim} {''.join(map(cite, ids))}")
    return kept, len(kept) / max(total, 1)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", tokens.fold(text)))
