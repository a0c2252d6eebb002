"""Comparing a file with its base and the store. Nothing is written here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.limits import check_text
from mnemo_tui.core.links import MOST_COUNTED, Conflict, Link
from mnemo_tui.core.memory import Status
from mnemo_tui.core.secrets import refuse_secrets
from mnemo_tui.core.sync import budget
from mnemo_tui.core.sync.bullets import Version, text_of, version_of
from mnemo_tui.core.sync.document import Document
from mnemo_tui.core.sync.line_merge import merge_cleanly
from mnemo_tui.core.sync.merge import Match, Outcome, Sides, merge
from mnemo_tui.files.linked import digest
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.sync import texts
from mnemo_tui.services.sync.agreement import Agreement, audience
from mnemo_tui.store import memories, showable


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
class Survey:
    agreement: Agreement
    document: Document
    text: TextSides | None
    matches: list[Match]
    refused: Mapping[Match, str]
    """Bullets that cannot be stored, and why. They stay in the file and out of every base."""
    left_out: int
    store_digest: str

    @property
    def link(self) -> Link:
        return self.agreement.link

    def having(self, *outcomes: Outcome) -> list[Match]:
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
        return {text for text in unmatched if digest(text) in self.agreement.ignored}

    @property
    def imports(self) -> int:
        text = self.text
        return len(self.having(Outcome.IMPORT)) + bool(
            text and text.merged not in (None, text.store)
        )

    @property
    def exports(self) -> int:
        text = self.text
        return len(self.having(Outcome.EXPORT)) + bool(
            text and text.merged not in (None, text.file)
        )

    @property
    def is_resting(self) -> bool:
        return self.link.resting and self.link.store_digest == self.store_digest

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        found = [
            Conflict(m.memory_id, text_of(m.base), text_of(m.file), text_of(m.store))
            for m in self.having(Outcome.CONFLICT)
        ]
        if self.text and self.text.clashes:
            found.append(Conflict(None, self.text.base, self.text.file, self.text.store))
        return tuple(found)


def take(mnemo: Mnemo, agreement: Agreement, document: Document) -> Survey:
    link, room = agreement.link, mnemo.config.sync.block_chars
    with mnemo.db.read():
        text = _text_sides(mnemo, link, document)
        if link.skill:
            candidates, total = [], 0
        else:
            readers = audience(mnemo, link)
            candidates = showable.candidates(mnemo.db, readers, budget.most_that_fit(room))
            total = showable.count(mnemo.db, readers, MOST_COUNTED + len(candidates))
        wanted = budget.choose(candidates, room, (text and text.merged) or document.text)
        matches = merge(_sides(mnemo, agreement, document, wanted))
    # Not `wanted`, which also varies with the protocol text on each branch.
    stored = [(each.memory_id, each.text, each.category, each.pinned) for each in candidates]
    return Survey(
        agreement=agreement,
        document=document,
        text=text,
        matches=matches,
        refused={match: reason for match in matches if (reason := _refusal(match))},
        left_out=min(total - len(wanted), MOST_COUNTED),
        store_digest=digest(repr((stored, link.is_user_level and text and text.store))),
    )


def _sides(
    mnemo: Mnemo, agreement: Agreement, document: Document, wanted: Mapping[int, Version]
) -> Sides:
    link, base = agreement.link, agreement.base
    in_file = {bullet.text for bullet in document.bullets}
    new = in_file - {version.text for version in (*base.values(), *wanted.values())}
    ignored = {text for text in new if digest(text) in agreement.ignored}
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


def _refusal(match: Match) -> str | None:
    if match.file and match.outcome in (Outcome.IMPORT, Outcome.CONFLICT):
        try:
            check_text(match.file.text)
            refuse_secrets(match.file.text)
        except (InvalidError, RefusedError) as error:
            return str(error)
    return None


def _text_sides(mnemo: Mnemo, link: Link, document: Document) -> TextSides | None:
    if link.text_base is None:
        return None
    base, file, store = link.text_base, document.text, texts.current(mnemo, link.text_name)
    if file == store:
        return TextSides(base, file, store, store)
    # A project's copy is committed and may come from a pull, so it moves only when asked.
    # Nor does taking the protocol text out of one block take it out of the others.
    if not link.is_user_level or not file:
        return TextSides(base, file, store, None)
    try:
        if file != base:
            texts.check(link.text_name, file)
        merged = merge_cleanly(base, file, store)
        if merged not in (None, file, store):
            texts.check(link.text_name, merged or "")
    except (InvalidError, RefusedError) as error:
        return TextSides(base, file, store, None, refusal=str(error))
    return TextSides(base, file, store, merged, clashes=merged is None)
