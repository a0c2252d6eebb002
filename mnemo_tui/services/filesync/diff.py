"""Comparing a file with its base and the store. Nothing is written here."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.filesync.bullet_merge import Match, MergeOutcome, Sides, merge
from mnemo_tui.core.filesync.bullets import Version, text_of, version_of
from mnemo_tui.core.filesync.document import Document
from mnemo_tui.core.filesync.left_out import Absent, Note
from mnemo_tui.core.filesync.line_merge import merge_cleanly
from mnemo_tui.core.filesync.link import Conflict, Link
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.model.choices import Status
from mnemo_tui.core.model.limits import check_text
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.files.linked import digest
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import absences, protocol_text, selection
from mnemo_tui.services.filesync.merge_base import MergeBase
from mnemo_tui.store import erased_wordings, memories

_ERASED = "this text was forgotten or made private; `mnemo add` stores it again"


@dataclass(frozen=True)
class TextSides:
    """The protocol or skill text on all three sides."""

    base: str
    file: str
    store: str
    merged: str | None
    """What both sides are to have. None if they are to stay as they are."""
    refusal: str | None = None
    clashes: bool = False


@dataclass(frozen=True, kw_only=True)
class FileDiff:
    merge_base: MergeBase
    document: Document
    text: TextSides | None
    matches: list[Match]
    refused: Mapping[Match, str]
    """Bullets that cannot be stored, and why. They stay in the file and out of every base."""
    erased: set[str]
    """Texts in the file that only a forgotten or withdrawn memory had."""
    note: Note
    absent: Mapping[int, Absent]
    """With `note`, what will have been left out once the store's side is written."""
    unreviewed: int
    left_out: int
    outdated: Collection[int]
    store_digest: str

    @property
    def link(self) -> Link:
        return self.merge_base.link

    def having(self, *outcomes: MergeOutcome) -> list[Match]:
        return [m for m in self.matches if m.outcome in outcomes and m not in self.refused]

    @property
    def unmatched(self) -> dict[int, Version]:
        """Ignored and repeated bullets, by place."""
        matched = {match.place for match in self.matches}
        return {p: bullet for p, bullet in enumerate(self.document.bullets) if p not in matched}

    @property
    def ignored(self) -> set[str]:
        """The texts of those ignored bullets that are still in the file."""
        unmatched = (each.text for each in self.unmatched.values())
        return {text for text in unmatched if self.merge_base.ignores(text)}

    @property
    def imports(self) -> int:
        text = self.text
        return len(self.having(MergeOutcome.IMPORT)) + bool(
            text and text.merged not in (None, text.store)
        )

    @cached_property
    def exports(self) -> int:
        text, document = self.text, self.document
        bullets = len(self.having(MergeOutcome.EXPORT)) + len(self.ignored & self.erased)
        changes = bullets + bool(text and text.merged not in (None, text.file))
        return changes or int(self.note != document.note or document.mended() != document)

    @property
    def stays_as_git_left_it(self) -> bool:
        return self.link.left_by_git and self.link.store_digest == self.store_digest

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        found = [
            Conflict(m.memory_id, text_of(m.base), text_of(m.file), text_of(m.store))
            for m in self.having(MergeOutcome.CONFLICT)
        ]
        if self.text and self.text.clashes:
            found.append(Conflict(None, self.text.base, self.text.file, self.text.store))
        return tuple(found)


def compare(mnemo: Mnemo, merge_base: MergeBase, document: Document) -> FileDiff:
    link = merge_base.link
    text = _text_sides(mnemo, link, document)
    chosen = selection.choose(mnemo, link, document, (text and text.merged) or document.text)
    wanted, candidates = chosen.bullets, chosen.candidates
    with mnemo.db.read():
        left = (each.version for each in merge_base.absent.values())
        known = (*merge_base.bullets.values(), *wanted.values(), *left)
        document = document.read_as(each.text for each in known)
        pinned = {each.memory_id for each in candidates if each.pinned}
        merge_base, wanted = absences.read_note(mnemo, merge_base, document, wanted, pinned)
        sides = _sides(mnemo, merge_base, document, wanted)
        matches = merge(sides)
        erased = _erased(mnemo, link, sides)
        note, absent = absences.write_note(mnemo, merge_base, document.note, matches)
        unreviewed = sum(
            not each.reviewed or each.status is Status.SUPERSEDED
            for each in memories.get_many(mnemo.db, absent)
        )
    # Not `wanted`, which also varies with the protocol text on each branch.
    stored = [(each.memory_id, each.text, each.category, each.pinned) for each in candidates]
    return FileDiff(
        merge_base=merge_base,
        document=document,
        text=text,
        matches=matches,
        refused={match: reason for match in matches if (reason := _refusal(match, erased))},
        erased=erased,
        note=note,
        absent=absent,
        unreviewed=unreviewed,
        left_out=chosen.without_room,
        outdated=chosen.outdated,
        store_digest=digest(repr((stored, link.is_user_level and text and text.store))),
    )


def _sides(
    mnemo: Mnemo, merge_base: MergeBase, document: Document, wanted: Mapping[int, Version]
) -> Sides:
    link, base = merge_base.link, merge_base.bullets
    in_file = {bullet.text for bullet in document.bullets}
    new = in_file - {version.text for version in (*base.values(), *wanted.values())}
    ignored = {text for text in new if merge_base.ignores(text)}
    return Sides(
        base=base,
        file=document.bullets,
        wanted=wanted,
        withheld=_withheld(mnemo, link, base.keys() - wanted.keys()),
        known=_owners(mnemo, link, new - ignored),
        ignored=ignored,
    )


def _withheld(mnemo: Mnemo, link: Link, ids: Iterable[int]) -> dict[int, Version]:
    return {
        memory.id: version_of(memory)
        for memory in memories.get_many(mnemo.db, ids)
        if memory.status is Status.ACTIVE and link.covers(memory)
    }


def _owners(mnemo: Mnemo, link: Link, bullets: Iterable[str]) -> dict[str, list[int]]:
    """The memories that have these very texts, active ones first."""
    owners = {
        text: [
            m.id for each in Status for m in memories.with_text(mnemo.db, text, link.scope, each)
        ]
        for text in bullets
    }
    return {text: ids for text, ids in owners.items() if ids}


def _erased(mnemo: Mnemo, link: Link, sides: Sides) -> set[str]:
    held = (*sides.base.values(), *sides.wanted.values(), *sides.withheld.values())
    new = {each.text for each in sides.file} - {each.text for each in held} - sides.known.keys()
    return erased_wordings.among(mnemo.db, link.scope, new)


def _refusal(match: Match, erased: Collection[str]) -> str | None:
    if match.file and match.outcome in (MergeOutcome.IMPORT, MergeOutcome.CONFLICT):
        if match.file.text in erased:
            return _ERASED
        try:
            check_text(match.file.text)
            refuse_secrets(match.file.text)
        except (InvalidError, RefusedError) as error:
            return str(error)
    return None


def _text_sides(mnemo: Mnemo, link: Link, document: Document) -> TextSides | None:
    if link.text_base is None:
        return None
    base, file, store = link.text_base, document.text, protocol_text.current(mnemo, link.text_name)
    if file not in (base, store) and fingerprint(file) == fingerprint(base):
        file = base
    if file == store:
        return TextSides(base, file, store, store)
    # A project's copy is committed and may come from a pull, so it moves only when asked.
    # Nor does taking the protocol text out of one block take it out of the others.
    if not link.is_user_level or not file:
        return TextSides(base, file, store, None)
    try:
        if file != base:
            protocol_text.check(link.text_name, file)
        merged = merge_cleanly(base, file, store)
        if merged not in (None, file, store):
            protocol_text.check(link.text_name, merged or "")
    except (InvalidError, RefusedError) as error:
        return TextSides(base, file, store, None, refusal=str(error))
    return TextSides(base, file, store, merged, clashes=merged is None)
