"""The user's own edits to instruction files, and moving a rule between a file and the store."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from mnemo_tui.agents import instructions
from mnemo_tui.agents.loadout import Instruction, Kind
from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError, NotFoundError, RefusedError, StaleError
from mnemo_tui.core.filesync.document import handwritten
from mnemo_tui.core.filesync.lines import ending, split_lines
from mnemo_tui.core.model.choices import GLOBAL, Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.model.source import Source
from mnemo_tui.core.text import tokens
from mnemo_tui.files.atomic import FileChangedError, read_if_present
from mnemo_tui.files.linked import Snapshot as Snapshot
from mnemo_tui.files.linked import real_path
from mnemo_tui.files.text import read_text
from mnemo_tui.formats import frontmatter, headings, statements
from mnemo_tui.formats.statements import MarkdownStatement
from mnemo_tui.services import filesync, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.instructions import listing
from mnemo_tui.services.memories import admission, editing, queries

_MOST_OFFERED = 1000


@dataclass(frozen=True)
class Sharing:
    """What sharing some memories into the project's block would do."""

    memories: list[Memory]
    project: str
    file: Path
    is_linked: bool

    @property
    def needs_consent(self) -> bool:
        """Whether it adds a block, takes a memory from another scope or publishes a private one."""
        are_plain = (
            each.scope == self.project and each.privacy.may_leave for each in self.memories
        )
        return not (self.is_linked and all(are_plain))


def open_file(mnemo: Mnemo, path: Path) -> Snapshot:
    try:
        return Snapshot.take(path)
    except InvalidError as error:
        raise InvalidError(f"{path}: {error}") from None


def save_file(mnemo: Mnemo, opened: Snapshot, text: str) -> None:
    """Save an editor's text. Lines that it left alone keep their bytes, endings included."""
    old, new = split_lines(opened.text), split_lines(text)
    newline = opened.decoded.newline
    lines = [line.rstrip("\r\n") + newline * bool(ending(line)) for line in new]
    matcher = SequenceMatcher(None, list(map(_as_shown, old)), list(map(_as_shown, new)))
    for start, new_start, length in matcher.get_matching_blocks():
        lines[new_start : new_start + length] = old[start : start + length]
    try:
        if read_if_present(opened.path) != opened.data:
            raise FileChangedError
        opened.write("".join(lines))
    except FileChangedError:
        raise StaleError(
            f"{opened.path.name} changed while you were editing it; "
            "copy what you typed, and open it again"
        ) from None


def _as_shown(line: str) -> str:
    return printable(line.rstrip("\r\n")) + "\n" * bool(ending(line))


def remember(mnemo: Mnemo, file: Instruction, line: int) -> admission.Stored:
    """Store the rule that stands at a line, worded as an import would. The file stays as it is."""
    if (path := file.path) is None:
        raise InvalidError("the brief holds memories already")
    rule = _rule_at(path, line)
    is_in_project = mnemo.checkout and path.is_relative_to(mnemo.checkout.root)
    if is_in_project or file.kind is Kind.AUTO_MEMORY:
        scope = projects.current(mnemo)
    else:
        scope = GLOBAL if file.kind is Kind.USER else None
    origin = Origin(source=Source(file=str(path), line=rule.line))
    text = headings.under(rule.context, rule.text)
    return admission.store(mnemo, Draft(text=text, scope=scope, origin=origin))


def _rule_at(path: Path, line: int) -> MarkdownStatement:
    body = frontmatter.split(handwritten(read_text(path)))[1]
    typed = "".join(split_lines(body)[line - 1 : line]).strip()
    begun = [each for each in statements.parts(body) if each.line <= line]
    is_text = tokens.words(typed) and not typed.startswith("#")
    if is_text and begun and isinstance(begun[-1], MarkdownStatement):
        return begun[-1]
    raise NotFoundError("there is no hand-written rule on this line")


def unshared(mnemo: Mnemo) -> list[Memory]:
    """List this project's latest memories that are not shared, those from a file last."""
    project = projects.current(mnemo)
    selection = Selection(scopes=(project,) if project else (), privacies=(Privacy.DURABLE,))
    found = queries.find(mnemo, selection, Order.UPDATED, _MOST_OFFERED)
    return sorted(found, key=lambda each: each.source.file is not None)


def plan_sharing(mnemo: Mnemo, ids: Iterable[int]) -> Sharing:
    memories = [queries.get(mnemo, each) for each in ids]
    scopes = {each.scope for each in memories} - {GLOBAL}
    project = scopes.pop() if scopes else projects.current(mnemo)
    if scopes or project is None:
        raise RefusedError("a block belongs to one project; choose memories of one project")
    linked = [
        each.path for each in filesync.links(mnemo) if each.scope == project and not each.skill
    ]
    file = linked[0] if linked else _file_for_block(mnemo, project)
    origins = (each.source.file and real_path(Path(each.source.file)) for each in memories)
    if all(each == real_path(file) for each in origins):
        raise RefusedError(f"{file.name} says this already, and a block never repeats its own file")
    return Sharing(memories, project, file, is_linked=bool(linked))


def _file_for_block(mnemo: Mnemo, project: str) -> Path:
    root = projects.folder_of(mnemo, project)
    for agent in listing.agents():
        if file := root and instructions.project_target(agent, root, ()):
            return file
    raise NotFoundError(f"{project} has no file here to take a block; `mnemo link FILE` names one")


def share(mnemo: Mnemo, plan: Sharing) -> None:
    ids = [each.id for each in plan.memories]
    editing.edit_all(
        mnemo,
        ids,
        "share",
        scope=plan.project,
        privacy=Privacy.SHARED,
        status=Status.ACTIVE,
        reviewed=True,
    )
    if plan.is_linked:
        filesync.sync(mnemo, [plan.file])
    else:
        filesync.link_file(mnemo, plan.file, protocol=False)
