"""The stored memories that a text restates, repeats or conflicts with. No model is loaded."""

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.pairs import neighbours
from mnemo_tui.core.pairs.verdicts import Judgement, by_words
from mnemo_tui.core.text import compare, tokens
from mnemo_tui.core.text.compare.wording import fixed_words
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import lookalikes as rows

_MOST_JUDGED = 6


def restated(mnemo: Mnemo, text: str, among: Selection) -> list[Memory]:
    wording = compare.wording(text)
    candidates = rows.with_all(mnemo.db, among, _terms(" ".join(fixed_words(wording))))
    twins = [memory for memory in candidates if compare.wording(memory.text) == wording]
    # The index cannot tell apart texts that differ only in symbols or in the order of words.
    return twins or rows.with_text(mnemo.db, among, text)


def nearest(mnemo: Mnemo, text: str, among: Selection, limit: int) -> list[Memory]:
    """The memories that share the most words with the text, the closest first."""
    topics = compare.read(text).topics
    shares = [
        (neighbours.overlap(topics, compare.read(memory.text).topics), memory)
        for memory in rows.with_most(mnemo.db, among, _terms(text))
    ]
    shares.sort(key=lambda each: -each[0])
    return [memory for share, memory in shares[:limit] if share >= neighbours.MIN_OVERLAP]


def judged(
    mnemo: Mnemo, text: str, part: str | None, among: Selection
) -> list[tuple[Memory, Judgement]]:
    """Judge the text against its nearest, but for those of another package or plain folder."""
    near = nearest(mnemo, text, among, _MOST_JUDGED)
    rivals = (memory for memory in near if memory.may_compete_with(part))
    return [(memory, by_words(memory.text, text)) for memory in rivals]


def _terms(text: str) -> list[str]:
    """List a text's terms once each, numbers and long words first, since those tell texts apart."""
    return sorted(set(tokens.terms(text)), key=lambda term: (term.isalpha(), -len(term), term))
