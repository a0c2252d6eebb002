"""A private memory's text stays private where a checkpoint, a prompt or a question quotes it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mnemo_tui.core.model.checkpoint import Checkpoint
from mnemo_tui.core.safety import redaction
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import erasure, memories

HIDDEN = "[private]"


def among(mnemo: Mnemo, texts: Collection[str]) -> dict[str, str]:
    """The texts that quote a private or ephemeral memory, each with its quotes hidden."""
    if not texts:
        return {}
    private = erasure.texts_of(mnemo.db, memories.kept_back(mnemo.db))
    return redaction.replaced(texts, private, HIDDEN)


def hidden_in(mnemo: Mnemo, checkpoints: Sequence[Checkpoint]) -> list[Checkpoint]:
    hidden = among(mnemo, [text for each in checkpoints for text in each.texts])

    def shown(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(hidden.get(text, text) for text in texts)

    return [
        replace(
            each,
            summary=hidden.get(each.summary, each.summary),
            decisions=shown(each.decisions),
            open_loops=shown(each.open_loops),
            next_actions=shown(each.next_actions),
        )
        for each in checkpoints
    ]
