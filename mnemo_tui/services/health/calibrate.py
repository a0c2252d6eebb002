"""Bringing a project's memories in line with its manifests and folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from mnemo_tui.core.errors import MnemoError, RefusedError, StaleError, describe
from mnemo_tui.core.freshness import anchor
from mnemo_tui.core.health import calibration
from mnemo_tui.core.model.choices import Category, Choice, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.model.source import AnchorKind
from mnemo_tui.core.safety import injection
from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.core.text import compare
from mnemo_tui.formats import manifests
from mnemo_tui.services import projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness.outdated import Freshness
from mnemo_tui.services.health.dead_paths import check_paths
from mnemo_tui.services.health.lint import in_use, undismissed
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.gate import ChangeWriter

_FOLDERS = (
    "rules",
    "skills",
    "docs",
    ".agents/skills",
    ".claude/rules",
    ".claude/skills",
    ".cursor/rules",
)


class CalibrationAction(Choice):
    ADD = "add"
    UPDATE = "update"
    ARCHIVE = "archive"


@dataclass(frozen=True, kw_only=True)
class Difference:
    action: CalibrationAction
    reason: str
    memory_id: int | None = None
    before: str | None = None
    after: str | None = None
    verified_at: datetime | None = None
    tag: str = ""
    """Marks a memory that calibration keeps, by its file and topic."""


@dataclass(frozen=True)
class Confirmed:
    """A memory that the files bear out."""

    memory_id: int
    text: str
    verified_at: datetime | None


@dataclass(frozen=True)
class Plan:
    project: str
    is_empty: bool
    """Whether the project has no memories yet, so that applying the plan starts them."""
    differences: list[Difference]
    confirmed: list[Confirmed]
    notes: list[str]
    """What could not be read or stored."""


@dataclass
class _Survey:
    facts: dict[str, str] = field(default_factory=dict)
    """By tag."""
    versions: dict[str, str] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """Why, by file or folder."""


def plan(mnemo: Mnemo) -> Plan:
    """Compare the current project's files with its memories, and write nothing."""
    project = projects.current(mnemo)
    folder = projects.folder_of(mnemo, project) if project else None
    if project is None or folder is None:
        raise RefusedError(
            "this folder is in no project; go to a git repository, "
            "or make it one with `mnemo install --project`"
        )
    survey = _survey(folder)
    known = queries.find(mnemo, in_use(mnemo, THIS_PROJECT))
    outcomes = list(_compare(mnemo, survey, [each for each in known if not find_secret(each.text)]))
    return Plan(
        project,
        is_empty=not known,
        differences=[each for each in outcomes if isinstance(each, Difference)],
        confirmed=[each for each in outcomes if isinstance(each, Confirmed)],
        notes=list(survey.unread.values()),
    )


def apply(mnemo: Mnemo, plan: Plan) -> list[Memory]:
    """Write the differences and date what was confirmed, as one step. Returns what changed."""
    with ChangeWriter(mnemo, "calibrate") as change:
        changed = [_write(change, each) for each in plan.differences]
        for each in plan.confirmed:
            change.update(_as_planned(mnemo, each.memory_id, each.text), verified_at=mnemo.now())
    return changed


def _survey(folder: Path) -> _Survey:
    survey = _Survey()
    for name in (*manifests.READERS, *_FOLDERS):
        try:
            facts = dict(_facts_of(folder, name, survey))
        except (MnemoError, OSError) as error:
            survey.unread[name] = describe(error)
            continue
        for topic, text in facts.items():
            if reason := _objection(text):
                survey.unread[name] = f"the {topic} of {name} is left out: {reason}"
            else:
                survey.facts[f"{calibration.TAG_PREFIX}{name}:{topic}"] = text
    return survey


def _facts_of(folder: Path, name: str, survey: _Survey) -> Iterator[tuple[str, str]]:
    path = folder / name
    if name in _FOLDERS and path.is_dir():
        entries = sorted(each.name for each in path.iterdir() if not each.name.startswith("."))
        if entries:
            yield "listing", calibration.folder_fact(name, entries)
    elif name in manifests.READERS and path.is_file():
        manifest = manifests.read_manifest(path)
        survey.versions = manifest.versions | survey.versions
        yield from calibration.manifest_facts(name, manifest)


def _objection(text: str) -> str | None:
    """Say why a text from a file must not be stored, if there is a reason.

    A repository's files are not the user's own words.
    """
    if rule := find_secret(text):
        return f"it holds a secret ({rule})"
    return injection.suspicion(text) or (None if text.isprintable() else "it is not plain text")


def _compare(
    mnemo: Mnemo, survey: _Survey, known: list[Memory]
) -> Iterator[Difference | Confirmed]:
    unmatched = dict(survey.facts)
    tag_by_wording = {compare.wording(text): tag for tag, text in survey.facts.items()}
    written: list[Memory] = []
    for memory in known:
        tag = calibration.tag_of(memory) or tag_by_wording.get(compare.wording(memory.text))
        if tag is None:
            written.append(memory)
        elif tag in survey.facts:
            unmatched.pop(tag, None)
            yield _against(memory, survey.facts[tag], f"{_source(tag)} has changed")
        elif _source(tag) not in survey.unread:
            yield _difference(memory, None, f"{_source(tag)} no longer has this")
    yield from _compare_written(mnemo, survey, written)
    for tag, text in unmatched.items():
        yield Difference(
            action=CalibrationAction.ADD, reason=f"from {_source(tag)}", after=text, tag=tag
        )


def _compare_written(
    mnemo: Mnemo, survey: _Survey, written: list[Memory]
) -> Iterator[Difference | Confirmed]:
    """Check the memories in someone's own words for dead paths, versions and tools."""
    written = list(filter(_is_present_tense, written))
    dead = {each.memory_ids[0]: each for each in undismissed(mnemo, check_paths(mnemo, written))}
    freshness = Freshness(mnemo)
    for memory in written:
        lost = [each for each in freshness.losses(memory) if each.anchor.kind is AnchorKind.PATH]
        if memory.id in dead:
            yield _difference(memory, None, dead[memory.id].detail)
        elif lost:
            yield _difference(
                memory, anchor.followed(memory, lost).get("text"), anchor.reason_of(lost)
            )
        elif text := calibration.corrected(memory.text, survey.versions):
            yield _against(memory, text, "the manifest says otherwise")


def _is_present_tense(memory: Memory) -> bool:
    """Tell whether a memory says how things are now.

    History, and "never React 17", name old versions and paths on purpose.
    """
    is_history = memory.category in (Category.EVENT, Category.CASE)
    return not is_history and not compare.read(memory.text).denied


def _against(memory: Memory, text: str, reason: str) -> Difference | Confirmed:
    if compare.is_restatement(memory.text, text):
        return Confirmed(memory.id, memory.text, memory.verified_at)
    return _difference(memory, text, reason)


def _difference(memory: Memory, after: str | None, reason: str) -> Difference:
    return Difference(
        action=CalibrationAction.UPDATE if after else CalibrationAction.ARCHIVE,
        reason=reason,
        memory_id=memory.id,
        before=memory.text,
        after=after,
        verified_at=memory.verified_at,
    )


def _source(tag: str) -> str:
    return tag.removeprefix(calibration.TAG_PREFIX).rpartition(":")[0]


def _write(change: ChangeWriter, difference: Difference) -> Memory:
    mnemo, text = change.mnemo, difference.after
    if difference.memory_id is not None:
        memory = _as_planned(mnemo, difference.memory_id, difference.before)
        if text is None:
            return change.update(memory, status=Status.ARCHIVED)
        return change.update(memory, text=text, verified_at=mnemo.now())
    if queries.count(mnemo, replace(in_use(mnemo, THIS_PROJECT), tag=difference.tag)):
        raise StaleError("the project was calibrated meanwhile; calibrate again")
    draft = Draft(
        text=text or "",
        category=Category.PROJECT,
        scope=THIS_PROJECT,
        tags=(difference.tag,),
        verified_at=mnemo.now(),
    )
    return change.create(draft)


def _as_planned(mnemo: Mnemo, memory_id: int, text: str | None) -> Memory:
    memory = queries.get(mnemo, memory_id)
    if memory.text != text:
        raise StaleError(f"memory {memory_id} changed meanwhile; calibrate again")
    return memory
