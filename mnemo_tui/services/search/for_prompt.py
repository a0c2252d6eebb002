"""Automatic recall: which prompts get a search. A skipped one must load next to nothing."""

import re
from typing import TYPE_CHECKING

from mnemo_tui.core.search.query import Query, has_subject, is_chatter, refine, without_flags
from mnemo_tui.core.text import stop_words, tokens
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
    """Find the memories to bring up for a prompt.

    Small talk gets nothing, a bare command gets a workflow rule, and any other what bears on it.
    """
    if limit < 1 or is_skipped(prompt):
        return []
    from mnemo_tui.services import access
    from mnemo_tui.services.search import relevant, strong_matches

    query, selection = refine(prompt), access.recallable(mnemo, include_private=False)
    orders = _telling_orders(query)
    hits = strong_matches.workflow_rules(mnemo, orders, selection) if orders else []
    if not hits and _is_searched(query):
        hits = relevant.find(mnemo, query, selection)
    return hits[:limit]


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
    return is_for_client or not (_is_searched(query) or _telling_orders(query))


def _is_searched(query: Query) -> bool:
    """Tell whether a prompt is worth a search.

    Orders in a sentence count as a subject: "how do I run the tests" is no `git status`.
    """
    bare = without_flags(query)
    is_sentence = bare.orders and not stop_words.ENGLISH.isdisjoint(tokens.words(bare.text))
    return has_subject(query) or bool(is_sentence and not is_chatter(query))


def _telling_orders(query: Query) -> list[str]:
    bare = without_flags(query)
    return [] if bare.words else [order for order in bare.orders if order not in _VAGUE_ORDERS]
