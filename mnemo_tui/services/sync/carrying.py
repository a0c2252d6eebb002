"""Carrying changes from a file to the store, and from the store to the file.

Imports are committed first, each with its row of the base. The file is written next, and the base
follows. A crash between any two of these steps lands on "changed alike".
"""

from dataclasses import replace

from mnemo_tui.core.actor import Actor
from mnemo_tui.core.links import Link
from mnemo_tui.core.memory import Draft, Edits, Memory, Privacy, Status
from mnemo_tui.core.sync.bullets import Version, text_of, tidy, version_of
from mnemo_tui.core.sync.document import Document
from mnemo_tui.core.sync.merge import Match, Outcome
from mnemo_tui.files.linked import digest
from mnemo_tui.services.access import TRUST_FLOOR
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.gate import Change
from mnemo_tui.services.sync import texts
from mnemo_tui.services.sync.agreement import Agreement, noting
from mnemo_tui.services.sync.reading import Opened
from mnemo_tui.services.sync.survey import Survey
from mnemo_tui.store import links as link_rows
from mnemo_tui.store import memories


def import_changes(mnemo: Mnemo, survey: Survey) -> Agreement:
    """Store the file's edits as one undoable step, and return the agreement that leaves."""
    link, text = replace(survey.link, resting=False), survey.text
    as_file = mnemo.acting_as(Actor("file", str(link.path)))
    change = Change(as_file, "sync")
    change.for_each(survey.having(Outcome.IMPORT), lambda match: _import(change, link, match))
    with mnemo.db.write():
        if text and text.merged and text.store == texts.current(mnemo, link.text_name):
            texts.save(as_file, link.text_name, text.merged)
            link = replace(link, text_base=text.file)
        link_rows.update(mnemo.db, link)
    return Agreement.load(mnemo, link)


def export_changes(mnemo: Mnemo, survey: Survey, opened: Opened) -> tuple[Agreement, Opened]:
    """Write what the store changed, unless the file rests, and advance the base."""
    link, text = replace(survey.link, store_digest=survey.store_digest), survey.text
    settled = [Outcome.ALIKE]
    if not (survey.is_resting and survey.exports):
        opened = opened.write(_exported(survey))
        link = replace(noting(link, opened.file), resting=False)
        settled.append(Outcome.EXPORT)
    if text and opened.document.text == text.store:
        link = replace(link, text_base=text.store)
    moved = {m.memory_id: m.store for m in survey.having(*settled) if m.memory_id}
    base = {
        each: version for each, version in {**survey.agreement.base, **moved}.items() if version
    }
    agreement = Agreement(link, base, frozenset(map(digest, survey.ignored)))
    agreement.save(mnemo)
    return agreement, opened


def create(change: Change, link: Link, version: Version) -> Memory:
    text, category = version.text, version.category
    return change.create(
        Draft(text=text, category=category, scope=link.scope, privacy=link.privacies[0])
    )


def claim(change: Change, link: Link, memory: Memory, version: Version) -> Memory:
    """Make the memory say what its bullet says, and make it one that the file may show."""
    edits = Edits(
        text=memory.text if tidy(memory.text) == version.text else version.text,
        category=version.category or memory.category,
        status=Status.ACTIVE,
        successor=None,
        reviewed=True,
    )
    if memory.privacy not in link.privacies:
        edits["privacy"] = link.privacies[0]
    if memory.trust < TRUST_FLOOR:
        edits["trust"] = Draft.trust
    if memory.expires_at and memory.expires_at <= change.mnemo.now():
        edits["expires_at"] = None
    return change.update(memory, **edits)


def _import(change: Change, link: Link, match: Match) -> None:
    db, version = change.mnemo.db, match.merged
    memory = memories.get(db, match.memory_id) if match.memory_id else None
    if memory and _changed_meanwhile(link, match, memory):
        return
    if memory is None:
        memory = create(change, link, version) if version else None
    elif version is None:
        change.update(memory, status=Status.ARCHIVED)
    elif match.base and match.base.text == text_of(match.file):
        # Moving a bullet does not vouch for a text that an agent has given it meanwhile.
        change.update(memory, category=version.category or memory.category)
    elif memory.privacy is not Privacy.PRIVATE:
        # A private memory is only entered in the base, so that the export takes its bullet out.
        claim(change, link, memory, version)
    if memory:
        link_rows.agree(db, link.id, {memory.id: match.file})


def _changed_meanwhile(link: Link, match: Match, memory: Memory) -> bool:
    """Another writer came between the survey and the write lock; the next survey decides."""
    if match.store is None:
        return (memory.scope, memory.text) != (link.scope, text_of(match.file))
    is_shown = memory.status is Status.ACTIVE and link.covers(memory)
    return not is_shown or version_of(memory) != match.store


def _exported(survey: Survey) -> Document:
    exports, text = survey.having(Outcome.EXPORT), survey.text
    changes = {match.place: match.store for match in exports if match.place is not None}
    # A repeated bullet goes with its twin, or the next pass would take it for a new one.
    gone = {m.file.text for m in exports if m.file and m.file.text != text_of(m.store)}
    changes |= {place: None for place, each in survey.unmatched.items() if each.text in gone}
    additions = [match.store for match in exports if match.place is None and match.store]
    document = survey.document.with_bullets(changes, additions)
    return document.with_text(text.store) if text and text.merged == text.store else document
