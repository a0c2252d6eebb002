"""Checks on what a language model wrote, against the texts it was given."""

import re
from collections.abc import Iterable, Mapping

from mnemo_tui.core import tokens

_CITATION = re.compile(r"\[#(\d{1,18})\]")
_CITED_CLAIM = re.compile(r"((?:\[#\d{1,18}\][ ,]?)+)")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\S|[。！？\n]\s?\S")
_MIN_SUPPORT = 0.5


def cite(memory_id: int) -> str:
    return f"[#{memory_id}]"


def cited_ids(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, _CITATION.findall(text))))


def numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", tokens.fold(text)))


def is_supported(claim: str, sources: Iterable[str]) -> bool:
    """At least half of the claim's words, and all of its numbers, stand in the sources."""
    evidence = " ".join(sources)
    claimed = {term for term in tokens.terms(claim) if len(term) > 2 or tokens.is_cjk(term)}
    shared = claimed & set(tokens.terms(evidence))
    enough = bool(claimed) and len(shared) >= _MIN_SUPPORT * len(claimed)
    return enough and numbers(claim) <= numbers(evidence)


def grounded_sentences(text: str, sources: Mapping[int, str]) -> tuple[list[str], float]:
    """The sentences that cite only real sources which support them, and their share of all."""
    *parts, tail = _CITED_CLAIM.split(text)
    kept, total = [], int(bool(tokens.words(tail)))
    for passage, citations in zip(parts[::2], parts[1::2], strict=True):
        # A citation covers the sentence it closes; any before that one are uncited.
        passage = passage.lstrip(".!?。！？-* \n").rstrip()
        breaks = list(_SENTENCE_BREAK.finditer(passage))
        claim = passage[breaks[-1].end() - 1 :] if breaks else passage
        total += len(breaks) + 1
        ids = cited_ids(citations)
        if set(ids) <= sources.keys() and is_supported(claim, (sources[each] for each in ids)):
            kept.append(f"{claim} {''.join(map(cite, ids))}")
    return kept, len(kept) / max(total, 1)
