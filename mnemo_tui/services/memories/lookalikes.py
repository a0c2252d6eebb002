"""The stored memories that a text restates, repeats or conflicts with. No model is loaded."""

from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.text import compare, tokens
from mnemo_tui.core.text.compare import Verdict
from mnemo_tui.core.text.compare.wording import fixed_words
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import lookalikes as rows


def restated(mnemo: Mnemo, text: str, among: Selection) -> list[Memory]:
    wording = compare.wording(text)
    candidates = rows.with_all(mnemo.db, among, _terms(" ".join(fixed_words(wording))))
    twins = [memory for memory in candidates if compare.wording(memory.text) == wording]
    # The index cannot tell apart texts that differ only in symbols or in the order of words.
    return twins or rows.with_text(mnemo.db, among, text)


def judged(mnemo: Mnemo, text: str, among: Selection) -> list[tuple[Memory, Verdict]]:
    """The closest first, without the unrelated."""
    statement = compare.read(text)
    verdicts = (
        (memory, compare.judge(compare.read(memory.text), statement))
        for memory in rows.with_most(mnemo.db, among, _terms(text))
    )
    return [(memory, verdict) for memory, verdict in verdicts if verdict is not Verdict.UNRELATED]


def _terms(text: str) -> list[str]:
    """Each once, with numbers and long words first, since those tell texts apart."""
    return sorted(set(tokens.terms(text)), key=lambda term: (term.isalpha(), -len(term), term))
