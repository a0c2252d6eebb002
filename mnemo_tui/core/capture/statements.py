"""Finding the rules, preferences, decisions and facts that a prompt states for good."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from mnemo_tui.core.capture import wording
from mnemo_tui.core.learned import features, head
from mnemo_tui.core.learned.head import Head, Signals
from mnemo_tui.core.text import sentences

_MOST_PER_PROMPT = 5
_FEW_SENTENCES, _MOST_SENTENCES = 2, 200
_USUAL_BYTES, _LONGEST_SENTENCE = 90, 400
_MOST_SHARE_OF_MARKS = 0.25
# A clause at either end of a statement is left off if it is this unlikely to be part of it.
_STRAY_CLAUSE = 0.03

# Every prompt passes through here, so a pattern is compiled only once a prompt needs it.
_PASTED = r"(?ms)```.*?(?:```|\Z)|^(?:>|    |\t)(?![ \t]*(?:[-*]|\d+\.) )[^\n]*"
_QUOTED = r"""\"[^"]*"|“[^”]*”|「[^」]*」|(?<!\w)'[^']{12,}'(?!\w)"""
_REFERENCE = r"(?a)https?://\S+|(?<!\w)(?:@|#file:)[\w./:-]+|`[^`]*`|(?<![\w./\\-])[\w./\\-]{2,}\.[a-z]{2,5}\b"
_BEFORE_A_TASK = r", (?=(?:can|could) you (?!always|never|stop|avoid))|，(?=帮我)"
_CLAUSE_END = r"(?<=[,;] )|(?<=[，；])"
_CLAUSE_MARKS = ",;，； "


class CapturedStatement(NamedTuple):
    text: str
    sentence: str | None = None
    """The user's own words, before any tidying."""
    corrects: bool = False
    """Whether it sets the agent right."""


class Sentence(NamedTuple):
    text: str
    before: str

    def reading(self) -> tuple[set[int], Signals]:
        """What the head is given: not what is quoted or named, but a line that announces it."""
        own_words = re.sub(
            _REFERENCE, "@", re.sub(_QUOTED, '""', wording.without_opener(self.text))
        )
        is_announced = self.before.endswith((":", "："))
        announcement = features.of_text(self.before, "before") if is_announced else set()
        return features.of_text(own_words) | announcement, wording.cues(own_words)


def extract(prompt: str) -> list[CapturedStatement]:
    """Find the lasting statements of a prompt, in the user's own words and order."""
    capture = head.named("capture")
    lasting = (
        sentence
        for sentence, chance in judged(prompt, capture)
        if chance >= capture.threshold or wording.asks_to_remember(sentence.text)
    )
    found = {each.text: each for each in map(_statement, lasting)}
    return list(found.values())[:_MOST_PER_PROMPT]


def judged(prompt: str, capture: Head) -> Iterator[tuple[Sentence, float]]:
    """How likely each sentence is to last. Length gives more chances to seem so, and is taxed."""
    said = list(typed(prompt))
    for sentence in said:
        size = len(sentence.text.encode(errors="replace"))
        crowding = max(1, len(said) / _FEW_SENTENCES) * max(1, size / _USUAL_BYTES)
        chance = capture.probability(*sentence.reading())
        yield sentence, chance / (chance + (1 - chance) * crowding)


def typed(prompt: str) -> Iterator[Sentence]:
    """The sentences of a prompt, without pasted code, logs and quotations."""
    pieces = sentences.split(re.sub(_BEFORE_A_TASK, "\n", re.sub(_PASTED, "", prompt)))
    for before, text in pairwise(["", *islice(filter(_is_prose, pieces), _MOST_SENTENCES)]):
        yield Sentence(text, before)


def _is_prose(text: str) -> bool:
    marks = sum(not (each.isalnum() or each == " ") for each in text)
    return marks <= _MOST_SHARE_OF_MARKS * len(text) and len(text) <= _LONGEST_SENTENCE


def _statement(sentence: Sentence) -> CapturedStatement:
    text = wording.tidied(_without_stray_clauses(sentence.text))
    said = sentence.text
    if sentence.before and wording.leans_back(text):
        text, said = f"{wording.tidied(sentence.before)} {text}", f"{sentence.before} {said}"
    return CapturedStatement(text, said, wording.corrects(sentence.text, sentence.before))


def _without_stray_clauses(text: str) -> str:
    """Leave off the task or the remark that shares a sentence with the statement."""
    clauses = re.split(_CLAUSE_END, text)
    if len(clauses) == 1 or wording.asks_to_remember(text):
        return text
    whole = _chance(text)
    for stray, rest in ((clauses[-1], clauses[:-1]), (clauses[0], clauses[1:])):
        shorter = "".join(rest).rstrip(_CLAUSE_MARKS)
        is_stray = _chance(stray.rstrip(_CLAUSE_MARKS)) < _STRAY_CLAUSE
        if is_stray and _chance(shorter) >= whole:
            return _without_stray_clauses(shorter)
    return text


def _chance(text: str) -> float:
    return head.named("capture").probability(*Sentence(text, "").reading())
