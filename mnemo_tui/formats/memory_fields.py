"""A memory out of named fields: a line of the native format, a JSON object or a table's row."""

import re
from dataclasses import replace

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import Category, Privacy, Status, Tier
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.limits import tags_and_paths, tidy_paths, tidy_tags
from mnemo_tui.core.model.memory import Emotion
from mnemo_tui.core.model.source import SOURCE_FIELDS, Source
from mnemo_tui.formats import long_notes
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Note, Record

TEXT_NAMES = ("text", "content", "memory", "fact", "note", "内容", "记忆")
TAG_NAMES = ("tags", "tag", "标签")
_CATEGORY_NAMES = ("category", "分类", "类别")


def draft_from(fields: Fields) -> Draft:
    return replace(attributes_from(fields), origin=_origin_from(fields))


def foreign_notes_from(fields: Fields) -> list[Record]:
    """Make a note from another tool's record, or several from a long one, under its title."""
    note, title = Note(foreign_draft_from(fields)), fields.text("title", "标题") or ""
    has_title = title in note.draft.text
    return long_notes.split(note, title) if has_title else long_notes.titled(note, title)


def foreign_draft_from(fields: Fields) -> Draft:
    """Make a draft from another tool's record.

    Other tools have categories of their own: one that we lack is kept as a tag.
    """
    try:
        fields.choice(Category, *_CATEGORY_NAMES)
    except InvalidError:
        tags = [*_tags_from(fields), fields.text(*_CATEGORY_NAMES)]
        fields = fields.changed({**dict.fromkeys(_CATEGORY_NAMES), "tags": tags})
    return draft_from(with_whole_text(fields))


def attributes_from(fields: Fields) -> Draft:
    """Read the fields that a revision records."""
    draft = Draft(
        text=fields.required(*TEXT_NAMES),
        summary=fields.text("summary"),
        category=fields.choice(Category, *_CATEGORY_NAMES),
        scope=fields.text("scope"),
        status=fields.choice(Status, "status") or Draft.status,
        privacy=fields.choice(Privacy, "privacy") or Draft.privacy,
        importance=fields.number("importance", default=Draft.importance),
        trust=fields.number("trust", "trust_score", default=Draft.trust),
        pinned=bool(fields.flag("pinned")),
        tier=fields.choice(Tier, "tier") or Draft.tier,
        reviewed=fields.flag("reviewed"),
        successor=fields.uuid("successor"),
        derived_from=fields.uuid("derived_from"),
        verified_at=fields.time("verified_at"),
        expires_at=fields.time("expires_at"),
    )
    return replace(draft, **tags_and_paths(_tags_from(fields), tidy_paths(fields.texts("paths"))))


def source_from(fields: Fields) -> Source:
    texts = {name: fields.text(name) for name in SOURCE_FIELDS if name != "line"}
    # These two reach git's command line and the disk, and another tool's fields may be anything.
    for name, shape in (("commit", r"[0-9a-f]{7,64}"), ("package", r"(?![/\\]|.*\.\.|.:).+")):
        if not re.fullmatch(shape, texts[name] or ""):
            texts[name] = None
    return Source(**texts, line=fields.count("line") or None)


def with_whole_text(fields: Fields) -> Fields:
    """Join the texts of a record that has several, such as `text` and `content`."""
    texts = list(filter(None, (fields.get(name) for name in TEXT_NAMES if fields.has(name, str))))
    return fields.changed({"text": "\n".join(dict.fromkeys(texts))}) if texts[1:] else fields


def _tags_from(fields: Fields) -> tuple[str, ...]:
    return tidy_tags(tag for name in TAG_NAMES for tag in fields.texts(name))


def _origin_from(fields: Fields) -> Origin:
    return Origin(
        uuid=fields.uuid("uuid"),
        author=fields.text("author"),
        session=fields.text("session"),
        created_at=fields.time("created_at", "created", "date", "timestamp", "日期"),
        updated_at=fields.time("updated_at", "updated"),
        access_count=fields.count("access_count", "retrieval_count"),
        helpful_count=fields.count("helpful_count"),
        last_accessed_at=fields.time("last_accessed_at", "last_retrieved_at"),
        emotion=_emotion_from(fields.inner("emotion")),
        period=fields.text("period"),
        event=fields.text("event"),
        source=source_from(fields.inner("source")),
    )


def _emotion_from(fields: Fields) -> Emotion | None:
    if fields.get("valence", "arousal") is None:
        return None
    valence, arousal = (fields.number(name, default=0.0) for name in ("valence", "arousal"))
    if not (-1 <= valence <= 1 and 0 <= arousal <= 1):
        raise InvalidError("valence must be between -1 and 1, and arousal between 0 and 1")
    return Emotion(valence, arousal, fields.text("source") or Emotion.source)
