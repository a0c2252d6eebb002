"""Telling what the user typed from what a client sends in their name."""

import re

from mnemo_tui.core.sessions.context_block import without_injected

# Clients name their tags with a hyphen or an underscore, which HTML's own tags never have.
_WRAPPER = r"(?m)^[ \t]{0,8}<([a-z]{1,20}[-_][\w-]{1,40})(?: [^<>]{0,200})?>"
_HOLDS_THE_PROMPT = ("user_query", "user_message", "user_input", "user_request", "user_prompt")
_MOST_WRAPPERS = 50
_AFTER_EDITOR_CONTEXT = r"(?ms)\A# Context from my IDE.*?^## My request[^\n:]*:"
_ATTACHMENTS = "--- Content from referenced files"
_WHOLLY_THE_CLIENTS = (
    "[SYSTEM",
    "[System",
    "[Request interrupted",
    "System: Please continue",
    "# AGENTS.md instructions",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
    "Stop hook feedback:",
)


def typed_text(prompt: str) -> str:
    """What is left of a prompt without notifications, attachments, summaries and our own text."""
    text = _unwrapped(without_injected(prompt)) if "<" in prompt else without_injected(prompt)
    if text.startswith("#"):
        text = re.sub(_AFTER_EDITOR_CONTEXT, "", text)
    text = text.partition(_ATTACHMENTS)[0].strip()
    return "" if text.startswith(_WHOLLY_THE_CLIENTS) else text


def _unwrapped(text: str) -> str:
    start = 0
    for _ in range(_MOST_WRAPPERS):
        opening = re.compile(_WRAPPER).search(text, start)
        if opening is None:
            break
        inside, closing, after = text[opening.end() :].partition(f"</{opening[1]}>")
        if closing:
            kept = inside if opening[1] in _HOLDS_THE_PROMPT else ""
            text, start = text[: opening.start()] + kept + after, opening.start()
        else:
            start = opening.end()
    return text.strip()
