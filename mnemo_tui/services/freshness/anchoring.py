"""Finding the anchors of memories, whichever writer or version stored them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path

from mnemo_tui.core.freshness import candidates
from mnemo_tui.core.freshness.anchor import Evidence, StoredAnchor
from mnemo_tui.core.model.choices import GLOBAL, Category, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.files.git.checkout import Checkout
from mnemo_tui.files.git.history import History
from mnemo_tui.files.git.work_tree import WorkTree, relative_path
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness.lookup import Lookup
from mnemo_tui.store import anchors as rows
from mnemo_tui.store import memories as memory_rows
from mnemo_tui.store import revisions

_BATCH = 500
_HISTORY_SECONDS = 10

_Found = dict[int, list[StoredAnchor]]


def catch_up(mnemo: Mnemo, scopes: Iterable[str] | None = None, limit: int = -1) -> None:
    """Anchor the memories that wait for it: by default those of every project that is here.

    No agent waits while a large tree is searched. That is left to the chores.
    """
    names = scopes or (GLOBAL, *(each.name for each in projects.all_projects(mnemo)))
    waiting = [each for each in names if memory_rows.unanchored(mnemo.db, [each], limit=1)]
    present = [each for each in waiting if each == GLOBAL or projects.folder_of(mnemo, each)]
    ids = memory_rows.unanchored(mnemo.db, present, limit)
    for start in range(0, len(ids), _BATCH):
        batch = memory_rows.get_many(mnemo.db, ids[start : start + _BATCH])
        _anchor_all(mnemo, batch, skip_large=mnemo.is_awaited)


def anchored(mnemo: Mnemo, memory: Memory) -> Memory:
    """Anchor a memory that was just written, while the work tree is as its writer saw it."""
    if memory.status is not Status.ACTIVE or memory_rows.is_anchored(mnemo.db, memory.id):
        return memory
    _anchor_all(mnemo, [memory])
    return memory_rows.get(mnemo.db, memory.id) or memory


def _anchor_all(mnemo: Mnemo, memories: Sequence[Memory], *, skip_large: bool = False) -> None:
    by_home = defaultdict(list)
    for memory in memories:
        by_home[memory.home].append(memory)
    anchors: dict[Memory, list[StoredAnchor]] = {}
    for home, group in by_home.items():
        root = projects.folder_of(mnemo, home) if home else None
        if root and skip_large and Checkout(root).is_large:
            continue
        found = _in_project(mnemo, root, group) if root else {}
        # A project that is not checked out here may be later.
        for memory in (each for each in group if root or each.scope == GLOBAL):
            own = [*_still_named(mnemo, memory), *found.get(memory.id, ())]
            anchors[memory] = [*_first_of_each(own), *_from_text_alone(memory, root, own)]

    def save() -> None:
        for memory, own in anchors.items():
            rows.put(mnemo.db, memory, own)

    if anchors:
        mnemo.db.write_if_free(save)


def _in_project(mnemo: Mnemo, root: Path, memories: Sequence[Memory]) -> _Found:
    """Look in the work tree, and then in the commit that each memory was written at."""
    head, history = Checkout(root).head_commit(), History(root, _HISTORY_SECONDS)
    found = _look_up(WorkTree(root), memories, head)
    # An import writes hundreds of memories in the same second.
    commit_at = cache(history.commit_at)
    by_commit = defaultdict(list)
    for memory in memories:
        if _spellings(memory) - {each.spelling for each in found[memory.id]}:
            worded_at = _first_worded_at(mnemo, memory)
            is_as_written = memory.source.commit and worded_at == memory.created_at
            commit = memory.source.commit if is_as_written else commit_at(worded_at)
            by_commit[commit].append(memory)
    for commit, group in by_commit.items():
        if commit not in (None, head):
            for memory_id, earlier in _look_up(WorkTree(root, commit), group, commit).items():
                found[memory_id] += earlier
    return found


def _first_worded_at(mnemo: Mnemo, memory: Memory) -> datetime:
    """Say when the memory first had its text. One that an undo brings back is as old as it was."""
    if memory.updated_at == memory.created_at:
        return memory.created_at
    history = revisions.of_memory(mnemo.db, memory.id)
    wordings = [next(same) for _, same in groupby(history, lambda each: each.state.text)]
    for wording in wordings[:-1]:
        if wording.state.text == memory.text:
            return memory.created_at if wording is history[0] else wording.at
    return memory.updated_at


def _look_up(tree: WorkTree, memories: Sequence[Memory], commit: str | None) -> _Found:
    lookup = Lookup(tree, (each.text for each in memories))
    found = {each.id: list(_named_by(each, lookup)) for each in memories}
    paths = (each for own in found.values() for each in own if each.kind is AnchorKind.PATH)
    ignored = tree.ignored({path for each in paths for path in each.witnesses})

    def seen(anchor: StoredAnchor) -> StoredAnchor:
        witnesses = anchor.witnesses if ignored.isdisjoint(anchor.witnesses) else ()
        return anchor._replace(witnesses=witnesses, seen_at=commit)

    return {memory_id: list(map(seen, own)) for memory_id, own in found.items()}


def _named_by(memory: Memory, lookup: Lookup) -> Iterator[StoredAnchor]:
    text, package = memory.text, memory.source.package
    paths = list(lookup.paths((*memory.paths, *candidates.paths(text)), package))
    yield from paths
    is_history = memory.category in (Category.EVENT, Category.CASE)
    yield from lookup.dependencies(text, package, is_history=is_history)
    yield from lookup.scripts(text, package)
    taken = {each.spelling for each in paths}
    yield from (each for each in lookup.symbols(text) if each.spelling not in taken)


def _spellings(memory: Memory) -> set[str]:
    """Everything in the memory that may be a path or a symbol."""
    finders = (candidates.paths, candidates.symbols, candidates.doubtful_symbols)
    return {*memory.paths, *(each for find in finders for each in find(memory.text))}


def _still_named(mnemo: Mnemo, memory: Memory) -> Iterator[StoredAnchor]:
    """Keep the earlier anchors, or mending a typo would make an outdated memory look fresh."""
    earlier = rows.of_memory(mnemo.db, memory.id)
    named = _spellings(memory) if earlier else set()
    return (
        each
        for each in earlier
        if each.witnesses and each.spelling in named and each.evidence is not Evidence.VERSION
    )


def _first_of_each(anchors: Iterable[StoredAnchor]) -> list[StoredAnchor]:
    first: dict[str, StoredAnchor] = {}
    for anchor in anchors:
        first.setdefault(anchor.spelling, anchor)
    return list(first.values())


def _from_text_alone(
    memory: Memory, root: Path | None, found: Iterable[StoredAnchor]
) -> Iterator[StoredAnchor]:
    """Give the anchors that need no work tree. A path that the writer gave always counts."""
    placed = {each.spelling for each in found}
    for path in (each for each in memory.paths if each not in placed):
        yield StoredAnchor(AnchorKind.PATH, (root and relative_path(root, path)) or path, path)
    for kind, find in (
        (AnchorKind.COMMAND, candidates.commands),
        (AnchorKind.ERROR, candidates.errors),
    ):
        yield from (StoredAnchor(kind, each, each) for each in find(memory.text))
