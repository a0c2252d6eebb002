"""Which pairs with a hand-written rule in them are the fault of a file.

Real files hold many sentences that look like rivals and hardly any that are, so two sentences
from files must conflict far more plainly than two memories.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mnemo_tui.agents import catalog
from mnemo_tui.core.health.findings import LintSubject, Passage
from mnemo_tui.core.health.pair_checks import Pair
from mnemo_tui.core.pairs.verdicts import VERY_SURE, Verdict
from mnemo_tui.core.text.compare import read
from mnemo_tui.core.text.compare.differences import Difference, says_otherwise
from mnemo_tui.files.linked import real_path
from mnemo_tui.services.health.instruction_files import InstructionFile

_WORDS_OF_A_SHORT_RULE = 5
_WORDS_OF_A_SIMPLE_RULE = 8
_DIRECTS = re.compile(
    r"^(?:do not|don['’]t|no|avoid|run|write|keep)\b|\b(?:uses?|prefer|always|never|must|should)\b"
    r"|用|不要|禁止|必须|总是",
    re.IGNORECASE | re.ASCII,
)
_TITLE = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+(?: \(.*\))?")
_ENTRY = re.compile(r"[\s*+-]*(?:`|[^:`]+: `[^`]+`\s*$)")


def without_noise(pairs: Iterable[Pair], files: Iterable[InstructionFile]) -> Iterator[Pair]:
    """The pairs that are reported, less those that no maintainer would act on."""
    by_path = {each.path: each for each in files}
    for pair in pairs:
        rules = [each for each in (pair.older, pair.newer) if isinstance(each, Passage)]
        if pair.is_reported and (
            not rules or _is_fault(pair, [by_path[each.path] for each in rules])
        ):
            yield pair


def _is_fault(pair: Pair, files: list[InstructionFile]) -> bool:
    one, other = _file_of(pair.older), _file_of(pair.newer)
    if one == other and len(files) == 1:
        return False  # A memory that was imported from a file is that file's own word.
    if pair.judgement.leaning is Verdict.DUPLICATE:
        # A file may repeat a memory for teammates' sake, unless it has a block that can hold it.
        return all(each.is_linked for each in files)
    if one is None or other is None:
        return True
    if one == other and _are_entries(pair, files[0]):
        return False
    return _have_same_readers(one, other, files) and _conflict_plainly(pair)


def _are_entries(pair: Pair, file: InstructionFile) -> bool:
    """Tell whether they are the same row of two sections, or two entries of a glossary."""
    rules = [each for each in (pair.older, pair.newer) if isinstance(each, Passage)]
    labels = {re.sub(r"^\W+", "", each.text.partition(": ")[0]) for each in rules}
    lines = file.text.split("\n")
    return len(labels) == 1 or all(_ENTRY.match(lines[each.line - 1]) for each in rules)


def _file_of(source: LintSubject) -> Path | None:
    if isinstance(source, Passage):
        return real_path(source.path)
    return real_path(Path(source.source.file)) if source.source.file else None


def _have_same_readers(one: Path, other: Path, files: list[InstructionFile]) -> bool:
    """Tell whether two files speak for the same folder.

    A subfolder's file is there to say something else than the files above and beside it.
    """
    roots = [each.root for each in files if each.root]
    return len({_subfolder_of(path, roots) for path in (one, other)}) == 1


def _subfolder_of(path: Path, roots: list[Path]) -> Path | None:
    """The subfolder that a file speaks for. An imported document or a rule speaks for none."""
    names = {
        name for agent in catalog.AGENTS for tier in agent.project_instructions for name in tier
    }
    is_nested = any(
        root in path.parent.parents for root in roots
    ) and not path.parent.name.startswith(".")
    return path.parent if is_nested and path.name in names else None


def _conflict_plainly(pair: Pair) -> bool:
    texts = pair.older.text, pair.newer.text
    # "Tests (SQLite): ..." and "Tests (Postgres): ..." each hold under their own condition.
    # "See #12" and "See #34" only point somewhere.
    if all(re.search(r"[(（]|#\d", text) for text in texts):
        return False
    # A title is no rule, and the subject of "It is never ..." is in some other sentence.
    if any(_TITLE.fullmatch(text) or text.startswith(("It ", "They ")) for text in texts):
        return False
    first, second = map(read, texts)
    difference, longest = Difference(first, second), max(len(first.keys), len(second.keys))
    if difference.is_plain_conflict:
        return True
    # Long sentences hold conditions, and short notes that give no order are mostly unrelated.
    if pair.judgement.margin >= VERY_SURE and difference.common:
        return longest <= _WORDS_OF_A_SIMPLE_RULE
    are_orders = all(map(_DIRECTS.search, texts))
    return are_orders and longest <= _WORDS_OF_A_SHORT_RULE and says_otherwise(*texts)
