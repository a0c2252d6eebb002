"""Carries the changes in a file's lines over to their memories."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import cast

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.filesync.bullet_merge import match_similar
from mnemo_tui.core.model.choices import GLOBAL, UNRETIRED, Status
from mnemo_tui.core.model.limits import tidy_tags
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.model.revision import differences
from mnemo_tui.core.text import stop_words, tokens
from mnemo_tui.formats.records import Entry, Note
from mnemo_tui.services.transfer import importers
from mnemo_tui.services.transfer.writer import FOLLOW, FROM_FILES, ImportOutcome, Writer
from mnemo_tui.store import erased_wordings, memories, revisions
from mnemo_tui.store import followed as rows
from mnemo_tui.store.followed import Followed, Line, key_of

_Notes = dict[str, tuple[str, Note]]
"""The place and the note of each line, by key."""


def keys_of(entries: Sequence[Entry]) -> list[str]:
    return list(_notes(entries))


def bring(
    writer: Writer, file: Followed, entries: Sequence[Entry], before: Sequence[str] | None
) -> None:
    """Apply what differs from the keys in `before`. Without those, the whole file counts."""
    _Update(writer, file, before).run(entries)


class _Update:
    """One pass over a file, which adds, revises and retires its memories."""

    def __init__(self, writer: Writer, file: Followed, before: Sequence[str] | None) -> None:
        self._writer, self._change, self._db = writer, writer.change, writer.change.mnemo.db
        self._file = file
        self._lines = {each.key: each for each in rows.lines(self._db, file.id)}
        self._forgotten = {e.wording_key for e in self._lines.values() if e.memory_id is None}
        self._before = before
        # What an agent notes by itself has been seen by nobody.
        self._is_unseen = writer.change.action == FOLLOW and (
            writer.report.format == importers.AUTO_MEMORY
        )

    def run(self, entries: Sequence[Entry]) -> None:
        notes, before = _notes(entries), set(self._before or ())
        gone = {key: line for key, line in self._lines.items() if key not in notes}
        known = before | self._lines.keys()
        new = {key: each for key, each in notes.items() if key not in known}
        reworded = self._match(gone, new, list(notes))
        # With the forgotten words gone, only the user can tell whether these say the same.
        doubtful = {
            key
            for old, key in _replaced(self._before or (), list(notes))
            if old in gone and gone[old].memory_id is None
        }
        for key, line in gone.items():
            if key not in reworded.values() and (self._before is None or key in before):
                self._remove(line)
        for place, record in entries:
            key = key_of(record.draft.text) if isinstance(record, Note) else ""
            try:
                if not isinstance(record, Note) or notes[key][1] is not record:
                    self._pass_on(Entry(place, record))
                elif old := self._lines.get(reworded.get(key, key)):
                    self._revise(old, place, record, is_back=key not in before)
                elif key in new:
                    self._add(place, _held(record) if key in doubtful else record)
            except (InvalidError, RefusedError) as error:
                self._writer.refuse(place, error)
                if key in reworded:
                    self._remove(gone[reworded[key]])

    def _pass_on(self, entry: Entry) -> None:
        """Report a part that is no memory, or that repeats an earlier one."""
        if isinstance(entry.record, Note):
            self._writer.skip(entry.place, ImportOutcome.SAME_TEXT)
        else:
            self._writer.write(entry)

    def _match(self, gone: dict[str, Line], new: _Notes, now: list[str]) -> dict[str, str]:
        """Find the line that each new one rewords, by its words or else by its place."""
        by_wording = {each.wording_key: key for key, each in gone.items()}
        pairs = {
            key: old
            for key, (_, note) in new.items()
            if (old := by_wording.pop(key_of(_wording(note)), None))
        }
        wordings = {
            key: self._written(line)
            for key, line in (gone.items() if len(pairs) < len(new) else ())
            if line.memory_id and not line.is_removed and key not in pairs.values()
        }
        olds, news = list(wordings), [key for key in new if key not in pairs]
        unowned = {_wording(new[key][1]): place for place, key in enumerate(news)}
        missing = {number: {wordings[key]} for number, key in enumerate(olds)}
        pairs |= {news[place]: olds[old] for old, place in match_similar(unowned, missing).items()}
        for old, key in _replaced(self._before or (), now):
            if old not in gone or key not in new or key in pairs or old in pairs.values():
                continue
            # A note is a file of its own, and stays the same note however it is rewritten.
            is_whole_note = new[key][1].wording is None
            if is_whole_note or _subjects(wordings.get(old, "")) & _subjects(_wording(new[key][1])):
                pairs[key] = old
        return pairs

    def _written(self, line: Line) -> str:
        """Give the words that the file last gave the memory, which the user may have edited."""
        history = revisions.of_memory(self._db, line.memory_id or 0)
        ours = [each for each in history if each.action in FROM_FILES] or history
        return ours[-1].state.text[line.context_length :]

    def _add(self, place: str, note: Note) -> None:
        if self._was_forgotten(note):
            self._writer.skip(place, ImportOutcome.FORGOTTEN)
            return
        if self._is_unseen:
            note = replace(note, draft=replace(note.draft, reviewed=False))
        memory = self._writer.note(place, note)
        # A memory that the user or an agent wrote is not the file's to change.
        if memory and revisions.of_memory(self._db, memory.id)[0].action in FROM_FILES:
            rows.put_line(self._db, self._line_of(note, memory.id))
            if memory.text != note.draft.text:
                memory = self._change.update(memory, **self._edits(memory, note))
            self._move(memory, note)

    def _was_forgotten(self, note: Note) -> bool:
        """Tell whether a note's text was forgotten.

        Only an import that the user asks for may bring such a text from another file.
        """
        if key_of(_wording(note)) in self._forgotten:
            return True
        scope = self._writer.places.placed(note).scope or GLOBAL
        return self._before is not None and bool(
            erased_wordings.owners(self._db, scope, note.draft.text)
        )

    def _revise(self, line: Line, place: str, note: Note, is_back: bool) -> None:
        memory, now = self._untouched(line), self._line_of(note, line.memory_id)
        if line.is_removed and not is_back:
            return
        if memory and now.key != line.key and self._must_part(memory, note):
            self._remove(line)
            rows.drop_line(self._db, line)
            self._add(place, note)
            return
        if memory is None or not (memory.status in UNRETIRED or self._was_retired(memory)):
            now = now._replace(context_length=line.context_length)
            cause = ImportOutcome.CHANGED if line.memory_id else ImportOutcome.FORGOTTEN
            self._writer.skip(place, cause)
        elif (revised := self._change.update(memory, **self._edits(memory, note))) != memory:
            self._writer.report.count_update(pending=revised.status is Status.PENDING_REVIEW)
            self._move(revised, note)
        else:
            self._writer.skip(place, ImportOutcome.SAME_TEXT)
            self._move(memory, note)
        if now != line:
            rows.drop_line(self._db, line)
            rows.put_line(self._db, now)

    def _remove(self, line: Line) -> None:
        memory = None if line.is_removed else self._untouched(line)
        rows.put_line(self._db, line._replace(is_removed=True))
        if memory and memory.status in UNRETIRED and not self._is_in_another_file(memory):
            self._change.update(memory, status=Status.ARCHIVED)
            self._writer.report.retired += 1

    def _untouched(self, line: Line) -> Memory | None:
        """Give the line's memory, unless it was forgotten or someone has reworded it."""
        memory = memories.get(self._db, line.memory_id) if line.memory_id else None
        return memory if memory and key_of(memory.text) == line.key else None

    def _was_retired(self, memory: Memory) -> bool:
        """Whether it is out of use only because its line was removed."""
        steps = pairwise(revisions.of_memory(self._db, memory.id))
        actions = [new.action for old, new in steps if old.state.status is not new.state.status]
        return bool(actions) and actions[-1] in FROM_FILES

    def _must_part(self, memory: Memory, note: Note) -> bool:
        """Whether another file still says the old text, or a memory has the new one already."""
        twins = memories.with_text(self._db, note.draft.text, memory.scope)
        return bool(twins) or self._is_in_another_file(memory)

    def _is_in_another_file(self, memory: Memory) -> bool:
        others = (e for e in rows.saying(self._db, memory.id, memory.text) if e.id != self._file.id)
        return any(copy.path.exists() for each in others for copy in rows.copies(self._db, each.id))

    def _edits(self, memory: Memory, note: Note) -> Edits:
        """Give what the file says now, apart from the fields that someone has set by hand."""
        draft = note.draft
        edits: dict[str, object] = {
            "text": draft.text,
            "summary": draft.summary,
            "tags": tidy_tags(draft.tags),
            "paths": draft.paths,
            "category": draft.category or memory.category,
        }
        if all(getattr(memory, name) == value for name, value in edits.items()):
            return Edits() if memory.status in UNRETIRED else Edits(status=Status.ACTIVE)
        for old, new in pairwise(revisions.of_memory(self._db, memory.id)):
            by_hand = differences(old.state, new.state) if new.action not in FROM_FILES else {}
            edits = {name: edits[name] for name in edits if name == "text" or name not in by_hand}
        if memory.text != draft.text or memory.status not in UNRETIRED:
            # The gate holds it back again if the new text is suspicious too.
            edits |= {"status": Status.ACTIVE, "reviewed": not self._is_unseen}
        return cast(Edits, edits)

    def _move(self, memory: Memory, note: Note) -> None:
        """Keep the source pointing at the line."""
        now = self._writer.places.source_of(note)
        if (memory.source.file, memory.source.line) == (now.file, now.line):
            return
        if memory.source.file == now.file or not self._is_in_another_file(memory):
            moved = replace(memory.source, file=now.file, line=now.line).over(now)
            self._change.correct_origin(memory, replace(memory, source=moved))

    def _line_of(self, note: Note, memory_id: int | None) -> Line:
        text, wording = note.draft.text, _wording(note)
        context_length = len(text) - len(wording)
        return Line(self._file.id, key_of(text), key_of(wording), context_length, memory_id)


def _notes(entries: Sequence[Entry]) -> _Notes:
    notes: _Notes = {}
    for place, record in entries:
        if isinstance(record, Note):
            notes.setdefault(key_of(record.draft.text), (place, record))
    return notes


def _held(note: Note) -> Note:
    return replace(note, draft=replace(note.draft, status=Status.PENDING_REVIEW))


def _wording(note: Note) -> str:
    return note.wording or note.draft.text


def _replaced(before: Sequence[str], now: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pair the lines that stand just where others stood."""
    for kind, old_start, old_end, start, end in SequenceMatcher(None, before, now).get_opcodes():
        if kind == "replace":
            yield from zip(before[old_start:old_end], now[start:end], strict=False)


def _subjects(text: str) -> set[str]:
    return set(tokens.surface_terms(text)) - stop_words.ENGLISH - stop_words.CHINESE
