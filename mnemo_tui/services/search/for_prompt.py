"""Automatic recall: which prompts get a search. A skipped one must load next to nothing."""

import re
from typing import TYPE_CHECKING

from mnemo_tui.core.search.query import Query, has_subject, refine, without_flags
from mnemo_tui.services.context import Mnemo

if TYPE_CHECKING:
    from mnemo_tui.core.search.ranking import Hit

_FOR_THE_CLIENT = re.compile(r"/[\w:-]+(?:\s|$)|!")
# Orders that single out no rule: "git commit" is about committing.
_VAGUE_ORDERS = frozenset(
    {"git", "npm", "pnpm", "yarn", "origin", "main", "master", "code", "changes", "file", "files"}
    | {"run", "rerun", "execute", "make", "show", "list", "again", "continue", "proceed", "try"}
    | {"use", "using", "explain", "tell", "使用", "解释", "介绍"}
    | {"start", "stop", "retry", "运行", "执行", "跑", "继续", "查看", "代码", "文件"}
)


def matches(mnemo: Mnemo, prompt: str, limit: int) -> list["Hit"]:
    """Nothing for small talk, a workflow rule for a bare command, else only strong matches."""
    if limit < 1 or is_skipped(prompt):
        return []
    from mnemo_tui.services import access
    from mnemo_tui.services.search import strong_matches

    query, selection = refine(prompt), access.recallable(mnemo, include_private=False)
    if has_subject(query):
        return strong_matches.find(mnemo, prompt, selection, limit)
    return strong_matches.workflow_rules(mnemo, _telling_orders(query), selection)[:limit]


def prepare_for(mnemo: Mnemo, prompt: str) -> None:
    """Give the model a head start, if `for_prompt` is going to need it."""
    if is_skipped(prompt) or not has_subject(refine(prompt)):
        return
    from mnemo_tui.core.model.selection import Selection
    from mnemo_tui.services import embeddings
    from mnemo_tui.services.memories import queries

    if queries.ids(mnemo, Selection(), limit=1):
        embeddings.start_loading(mnemo)


def is_skipped(prompt: str) -> bool:
    """Small talk, a command to the client, or an order that singles out no rule."""
    query = refine(prompt)
    is_for_client = _FOR_THE_CLIENT.match(query.text) is not None
    return is_for_client or not (has_subject(query) or _telling_orders(query))


def _telling_orders(query: Query) -> list[str]:
    return [order for order in without_flags(query).orders if order not in _VAGUE_ORDERS]
