"""Adding or editing a memory, with warnings as you type."""

from collections.abc import Iterator
from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input, TextArea

from mnemo_tui.core.display import printable
from mnemo_tui.core.errors import InvalidError, MnemoError, NotFoundError, StaleError
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.limits import check_text, tidy_paths, tidy_tags
from mnemo_tui.core.model.memory import Edits, Memory
from mnemo_tui.core.model.revision import differences
from mnemo_tui.services.memories import admission, editing, history, queries
from mnemo_tui.tui.dialogs import options
from mnemo_tui.tui.dialogs.base import Confirm
from mnemo_tui.tui.dialogs.choice_field import ChoiceField
from mnemo_tui.tui.dialogs.forms import EDITOR_HINT, Form, TextField, labelled
from mnemo_tui.tui.dialogs.picker import Option
from mnemo_tui.tui.dialogs.versions import Keep, Versions
from mnemo_tui.tui.external_editor import edit_outside
from mnemo_tui.tui.jobs import coalesced, job
from mnemo_tui.tui.text import line, literal, muted
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.diffs import Version, changed_fields
from mnemo_tui.tui.widgets.page import Block, Hanging, problem

_AUTOMATIC = Option(None, muted("automatic"), muted("from the text"))


class MemoryForm(Form):
    def __init__(self, start: Memory | Draft, *, outside_text: str | None = None) -> None:
        """Open the form on a memory or a draft.

        `outside_text` comes from the user's editor, and is saved at once.
        """
        self._opened = start if isinstance(start, Memory) else None
        super().__init__(f"Edit #{self._opened.id}" if self._opened else "New memory", EDITOR_HINT)
        self.saved: Memory | None = None
        self._start = start
        self._outside_text = outside_text
        self._automatic = [] if self._opened else [_AUTOMATIC]
        self._text = TextField(start.text, "One statement that makes sense on its own")
        self._category = ChoiceField[Category | None](
            "Category", [*self._automatic, *options.CATEGORIES], start.category
        )
        own_scope = [Option(start.scope, line(start.scope))] if start.scope else []
        self._scope = ChoiceField[str | None]("Scope", [*self._automatic, *own_scope], start.scope)
        self._privacy = ChoiceField("Privacy", options.PRIVACIES, start.privacy)
        self._shown_tags = printable(", ".join(start.tags))
        self._tags = Input(
            self._shown_tags, "separated by commas", compact=True, select_on_focus=False
        )
        self._shown_paths = printable(", ".join(start.paths))
        self._paths = Input(
            self._shown_paths,
            "files or globs that it is about",
            compact=True,
            select_on_focus=False,
        )
        self._importance = Input(str(start.importance), "0 to 1", compact=True)

    def compose_body(self) -> ComposeResult:
        yield self._text
        yield labelled("Category", self._category)
        yield labelled("Scope", self._scope)
        yield labelled("Privacy", self._privacy)
        yield labelled("Tags", self._tags)
        yield labelled("Importance", self._importance)
        yield labelled("Paths", self._paths)
        yield self.remarks

    @job
    async def on_mount(self) -> None:
        if self._outside_text is not None:
            self._text.replace_all(self._outside_text)
            self.do_save()
        known = await options.scopes(self.services)
        values = [each.value for each in known]
        self._scope.options = [
            *(each for each in self._scope.options if each.value not in values),
            *known,
        ]

    def do_editor(self) -> None:
        self._text.replace_all(edit_outside(self.app, self._text.value))

    def do_submit(self) -> None:
        self.do_save()

    def can(self, action: str) -> bool:
        return action != "submit" or isinstance(self.focused, Input)

    def _draft(self) -> Draft:
        try:
            importance = float(self._importance.value)
        except ValueError:
            raise InvalidError("importance must be a number between 0 and 1") from None
        tags, paths = self._tags.value, self._paths.value
        return Draft(
            text=self._text.value,
            category=self._category.value,
            scope=self._scope.value,
            privacy=self._privacy.value,
            tags=self._start.tags if tags == self._shown_tags else tidy_tags([tags]),
            paths=self._start.paths if paths == self._shown_paths else tidy_paths([paths]),
            importance=importance,
        )

    @property
    def is_changed(self) -> bool:
        try:
            draft = self._draft()
        except InvalidError:
            return True
        return any(getattr(self._start, name) != value for name, value in _edits(draft).items())

    @on(TextArea.Changed)
    @on(Input.Changed)
    @on(ChoiceField.Changed)
    def _typed(self) -> None:
        self._warn()

    @coalesced
    async def _warn(self) -> None:
        try:
            draft = self._draft()
            if draft.text:
                check_text(draft.text)
            own_id = self._opened.id if self._opened else None
            found = await self.services.call(admission.preview, draft, editing=own_id)
        except MnemoError as error:
            self.advise([problem(str(error))])
        else:
            self.advise(list(_described(found)))

    async def save(self) -> bool:
        draft = self._draft()
        if self._opened is None:
            return await self._add(draft)
        try:
            self.saved = await self.services.write(
                editing.edit, self._opened.id, opened=self._opened, **_edits(draft)
            )
        except StaleError:
            return await self._settle(self._opened, draft)
        except NotFoundError:
            question = Confirm(
                "This memory was forgotten meanwhile",
                [literal(draft.text)],
                "save as new",
                "keep editing",
            )
            return await self.app.push_screen_wait(question) and await self._add(draft)
        self.app.say(
            f"Saved #{self.saved.id}", undoable=self.saved.revision != self._opened.revision
        )
        return True

    async def _add(self, draft: Draft) -> bool:
        stored = await self.services.write(admission.store, draft)
        self.saved = stored.memory
        if stored.is_new:
            self.app.say(f"Added #{stored.memory.id} to {stored.memory.scope}", undoable=True)
        else:
            self.app.say(f"Already stored as #{stored.memory.id}")
        return True

    async def _settle(self, opened: Memory, draft: Draft) -> bool:
        """Let the user choose between two versions of a field that someone else changed too."""
        theirs = await self.services.call(queries.get, opened.id)
        writer = (await self.services.call(history.of_memory, opened.id))[-1].author
        mine = replace(opened.state, **_edits(draft))
        own = differences(opened, mine)
        has_two_texts = len({opened.text, mine.text, theirs.text}) == 3
        keep = await self.app.push_screen_wait(
            Versions(
                f"#{opened.id} was changed by {labels.author(writer)} while you were editing",
                Version("Yours", mine.text, changed_fields(opened, mine)),
                Version("Theirs", theirs.text, changed_fields(opened, theirs)),
                base=opened.text,
                both=has_two_texts,
            )
        )
        if keep is Keep.LEFT:
            self.saved = await self.services.write(editing.edit, opened.id, opened=theirs, **own)
            self.app.say(f"Saved #{opened.id}; their version is in its history", undoable=True)
        elif keep is Keep.BOTH:
            await self._add(draft)
        elif keep is Keep.EDIT:
            # Their values have now been seen, so the next save may replace them.
            self._opened = replace(opened, **{name: getattr(theirs, name) for name in own})
            if has_two_texts:
                self._text.replace_all(f"{draft.text}\n{theirs.text}")
        return keep not in (None, Keep.EDIT)


def _edits(draft: Draft) -> Edits:
    edits = Edits(
        text=draft.text,
        privacy=draft.privacy,
        tags=draft.tags,
        paths=draft.paths,
        importance=draft.importance,
    )
    if draft.category and draft.scope:
        edits["category"], edits["scope"] = draft.category, draft.scope
    return edits


def _described(warnings: admission.Warnings) -> Iterator[Block]:
    if warnings.secret:
        message = f"This looks like a secret ({warnings.secret}), so it cannot be saved."
        yield problem(message)
    for title, found in (
        ("Duplicate of", warnings.duplicates),
        ("Conflicts with", warnings.conflicts),
    ):
        for quote in map(labels.quoted, found):
            yield Hanging(line(f"! {title} ", "$warning") + quote.lead, quote.text)
