"""Choosing, of the memories whose anchors a tool call has met, the few that are worth telling."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

from mnemo_tui.core.model.choices import GLOBAL
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.sessions import anchor_worth
from mnemo_tui.core.sessions.delivery import Occasion, Offer
from mnemo_tui.core.sessions.tool_call import Match, ToolCall
from mnemo_tui.files.git.checkout import ask_git
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sessions import deliveries, governor
from mnemo_tui.store import anchors, selections, sessions
from mnemo_tui.store import tool_anchors as rows

_MOST_MEMORIES = 3
_FEWEST_SHARED_TERMS = 3
# The most telling first.
_OCCASIONS = {
    AnchorKind.ERROR: Occasion.ERROR,
    AnchorKind.COMMAND: Occasion.COMMAND,
    AnchorKind.PATH: Occasion.FILE,
}


def bring_up(
    mnemo: Mnemo, agent: str | None, call: ToolCall, matches: Sequence[Match], subagent: str
) -> str:
    """The text to add to the call's result, if any."""
    welcome = deliveries.welcome(mnemo, map(_offer, matches))
    matches = [each for each in matches if _offer(each) in welcome]
    recallable = access.recallable(mnemo, include_private=False)
    ids = tuple(each.memory_id for each in matches)
    memories = {each.id: each for each in selections.find(mnemo.db, replace(recallable, ids=ids))}
    # A common error that was another one this time may be the right one next time.
    matches = [each for each in matches if _fits_output(each, memories.get(each.memory_id), call)]
    worth = _Worth(mnemo, matches)
    telling = [
        (each, memory)
        for each in _claimed(mnemo, matches, subagent)
        if (memory := memories.get(each.memory_id)) and worth.is_telling(each, memory)
    ]
    if not telling:
        return ""
    telling.sort(key=lambda pair: _rank(*pair))
    offers: dict[Memory, Offer] = {}
    for match, memory in telling:
        offers.setdefault(memory, _offer(match))
    first = telling[0][0]
    return governor.deliver(
        mnemo,
        _OCCASIONS[first.kind],
        offers,
        agent,
        notices={},
        most=_MOST_MEMORIES,
        trigger=first.file or call.subject,
        subagent=subagent,
    ).text


def _offer(match: Match) -> Offer:
    verb = "quotes" if match.kind is AnchorKind.ERROR else "names"
    cue = f"{match.kind} {match.file or match.anchor}"
    return Offer(match.memory_id, f"{verb} `{match.anchor}`", cue)


def _claimed(mnemo: Mnemo, matches: Sequence[Match], subagent: str) -> list[Match]:
    """The matches that no call beside this one has taken. None of them will be tried again."""
    lost: list[Match] = []

    def claim() -> None:
        listener, now = sessions.listener(mnemo.session or "", subagent), mnemo.now()
        lost.extend(
            each
            for each in matches
            if not rows.claim(mnemo.db, listener, each.memory_id, each.anchor, now)
        )

    if mnemo.session and matches:
        mnemo.db.write_if_free(claim)
    return [each for each in matches if each not in lost]


def _fits_output(match: Match, memory: Memory | None, call: ToolCall) -> bool:
    """Tell whether a match fits the call's output.

    An error that any failure might print counts only on a line that has more of the memory.
    """
    if not (
        memory and match.kind is AnchorKind.ERROR and anchor_worth.is_common_error(match.anchor)
    ):
        return True
    from mnemo_tui.core.sessions.resuming import subject_of

    own = subject_of(memory.text) - subject_of(match.anchor)
    lines = (line for line in call.output.splitlines() if match.anchor.lower() in line.lower())
    return any(len(own & subject_of(line)) >= _FEWEST_SHARED_TERMS for line in lines)


def _rank(match: Match, memory: Memory) -> tuple[object, ...]:
    """Give a match's sort key.

    Warnings come first, then the closest anchor, then the memory that is about little else.
    """
    return (
        list(_OCCASIONS).index(match.kind),
        not memory.pinned,
        not anchor_worth.is_warning(memory.text),
        -len(match.anchor),
        -memory.importance,
        len(memory.anchors),
        -memory.id,
    )


class _Worth:
    """Judges matches against one listing of the project's files."""

    def __init__(self, mnemo: Mnemo, matches: Sequence[Match]) -> None:
        self._mnemo = mnemo
        self._memories_of = Counter(each.anchor for each in matches)
        self._is_broad = cache(self._covers_too_much)

    def is_telling(self, match: Match, memory: Memory) -> bool:
        """Tell whether a match is worth bringing up.

        A path always counts if the writer gave it, or if the memory says hands off.
        """
        if match.kind is AnchorKind.ERROR:
            return True
        if match.kind is AnchorKind.COMMAND:
            return not anchor_worth.only_points(memory, match.kind, match.anchor)
        if memory.scope not in (self._project, GLOBAL):
            return False  # Its paths start from the root of an enclosing project.
        stored = anchors.of_memory(self._mnemo.db, memory.id)
        spelling = next((each.spelling for each in stored if each.value == match.anchor), "/")
        if spelling in memory.paths or anchor_worth.forbids_edits(memory.text):
            return True
        is_pointer = anchor_worth.only_points(memory, match.kind, spelling)
        is_outer = anchor_worth.has_closer_anchor(memory, match.anchor)
        return not (is_pointer or is_outer or self._is_broad(match.anchor))

    def _covers_too_much(self, anchor: str) -> bool:
        is_file = (self._mnemo.root / anchor).is_file()
        return not is_file and anchor_worth.is_broad(anchor, self._files, self._memories_of[anchor])

    @cached_property
    def _project(self) -> str:
        return access.own_scopes(self._mnemo)[0]

    @cached_property
    def _files(self) -> list[str]:
        return (ask_git(self._mnemo.root, "ls-files", "-z") or "").split("\0")
