"""One account of what memory says about a question, in which every sentence cites its sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from mnemo_tui.core.display import one_line
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.pairs.verdicts import Verdict, by_words
from mnemo_tui.core.search.ranking import Hit
from mnemo_tui.core.text import citations, sentences, tokens
from mnemo_tui.services import access, llm, private_quotes
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import checkpoints, queries, related
from mnemo_tui.services.memories.labels import Labels

_HITS_TOLD = 6
_HITS_WIDENED = 3
_PER_RELATION = 3
_MOST_SOURCES = 20
_MOST_CHARACTERS = 6000
_CONTRADICTION_COST = 0.15


@dataclass(frozen=True)
class Citation:
    id: int
    via: str
    """`search`, `supersede_chain`, `cluster`, `graph` or `narrative`."""
    status: Status


@dataclass(frozen=True)
class Contradiction:
    memory_ids: tuple[int, int]


@dataclass(frozen=True)
class Reconstruction:
    text: str
    sources: tuple[Citation, ...]
    confidence: float
    contradictions: tuple[Contradiction, ...]
    open_loops: tuple[str, ...]
    """Those of the last checkpoint that bear on the question."""
    method: str
    """`extractive`, or `llm`."""


def reconstruct(mnemo: Mnemo, query: str, hits: Sequence[Hit]) -> Reconstruction:
    found = [hit.memory for hit in hits[:_HITS_TOLD]]
    gathered = _within_budget(_widened(mnemo, found))
    loops = _open_loops(mnemo, " ".join([query, *(memory.text for memory in found[:1])]))
    told = _in_telling_order(list(gathered), loops)
    narration = llm.narrate(mnemo, query, told, loops)
    text, coverage = narration or (_extractive(told, Labels(mnemo)), 1.0)
    contradictions = _contradictions(told)
    return Reconstruction(
        text=text,
        sources=tuple(Citation(each.id, gathered[each], each.status) for each in told),
        confidence=_confidence(hits, coverage, len(contradictions)),
        contradictions=contradictions,
        open_loops=loops,
        method="llm" if narration else "extractive",
    )


def _widened(mnemo: Mnemo, found: Sequence[Memory]) -> Iterator[tuple[Memory, str]]:
    for memory in found:
        yield memory, "search"
        yield from _replaced_by(mnemo, memory)
    for memory in found[:_HITS_WIDENED]:
        around = related.of_memory(mnemo, memory, _PER_RELATION)
        yield from ((each, "graph") for each in around.neighbours)
        yield from ((each, "narrative") for each in around.siblings)


def _replaced_by(mnemo: Mnemo, memory: Memory) -> Iterator[tuple[Memory, str]]:
    """What the memory superseded or absorbed, latest first."""
    retired = replace(
        access.recallable(mnemo, include_private=False),
        statuses=(Status.SUPERSEDED, Status.CONSOLIDATED),
    )
    chain = [memory]
    for newer in chain:
        older = queries.find(mnemo, replace(retired, successor=newer.uuid), limit=_PER_RELATION)
        chain += [each for each in older if each not in chain][: _PER_RELATION + 1 - len(chain)]
    for each in chain[1:]:
        yield each, "supersede_chain" if each.status is Status.SUPERSEDED else "cluster"


def _within_budget(candidates: Iterator[tuple[Memory, str]]) -> dict[Memory, str]:
    taken: dict[int, tuple[Memory, str]] = {}
    room = _MOST_CHARACTERS
    for memory, via in candidates:
        if memory.id not in taken and len(memory.text) <= room and len(taken) < _MOST_SOURCES:
            taken[memory.id] = memory, via
            room -= len(memory.text)
    return dict(taken.values())


def _open_loops(mnemo: Mnemo, subject: str) -> tuple[str, ...]:
    checkpoint = checkpoints.latest(mnemo)
    loops = checkpoint.open_loops if checkpoint else ()
    hidden = private_quotes.among(mnemo, loops)
    shown = (hidden.get(loop, loop) for loop in loops)
    return tuple(loop for loop in shown if _touches(subject, loop))


def _in_telling_order(memories: list[Memory], loops: Sequence[str]) -> list[Memory]:
    """Order the memories: the best hit leads, and after it comes what touches unfinished work."""

    def is_aside(memory: Memory) -> bool:
        return not any(_touches(memory.text, loop) for loop in loops)

    return memories[:1] + sorted(memories[1:], key=is_aside)


def _touches(text: str, loop: str) -> bool:
    shared = set(tokens.terms(text)) & set(tokens.terms(loop))
    return any(len(term) > (1 if tokens.is_cjk(term) else 4) for term in shared)


def _extractive(told: Sequence[Memory], labels: Labels) -> str:
    """Build an answer from the memories' own words.

    A consolidated memory only repeats its survivor, so it is a source and adds no sentence.
    """
    return "\n".join(
        _quoted(each, labels.of(each).outdated)
        for each in told
        if each.status is not Status.CONSOLIDATED
    )


def _quoted(memory: Memory, outdated: str | None) -> str:
    doubt = f"Outdated ({outdated}): " if outdated else ""
    lead = "No longer true: " if memory.status is Status.SUPERSEDED else doubt
    parts = sentences.split(one_line(memory.statement))
    return " ".join(f"{lead}{sentence} {citations.cite(memory.id)}" for sentence in parts)


def _contradictions(told: Sequence[Memory]) -> tuple[Contradiction, ...]:
    live = {each.id: each.text for each in told if each.status is Status.ACTIVE}
    return tuple(
        Contradiction((first, second))
        for first, second in combinations(sorted(live), 2)
        if by_words(live[first], live[second]).verdict is Verdict.CONTRADICTION
    )


def _confidence(hits: Sequence[Hit], coverage: float, contradictions: int) -> float:
    """Rate an answer by how well the best hit matches and how far the leading ones are trusted."""
    if not hits:
        return 0.0
    match, trust = min(1.0, hits[0].score), fmean(hit.memory.trust for hit in hits[:_HITS_WIDENED])
    confidence = (0.6 * match + 0.4 * trust) * coverage - _CONTRADICTION_COST * contradictions
    return round(max(0.05, confidence), 2)
