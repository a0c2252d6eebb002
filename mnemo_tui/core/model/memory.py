"""What a memory is."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import TypedDict

from mnemo_tui.core.model.choices import GLOBAL, Category, Privacy, Status, Tier
from mnemo_tui.core.model.source import NO_SOURCE, Anchor, Source


@dataclass(frozen=True)
class Emotion:
    """How pleasant a text sounds, and how heated."""

    valence: float = 0.0
    arousal: float = 0.0
    source: str = "keyword"

    @property
    def salience(self) -> float:
        return (abs(self.valence) + self.arousal) / 2


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Attributes:
    """What a draft and a stored memory have in common."""

    text: str
    summary: str | None = None
    """A shorter form of the text, which some tools keep. It goes when the text changes."""
    status: Status = Status.ACTIVE
    privacy: Privacy = Privacy.DURABLE
    tags: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """The files, folders or globs that its writer says it is about."""
    importance: float = 0.5
    trust: float = 0.5
    pinned: bool = False
    tier: Tier = Tier.PERIPHERAL
    successor: str | None = None
    """The UUID of the memory that superseded or absorbed this one."""
    derived_from: str | None = None
    """The UUID of the memory this one was inferred from."""
    verified_at: datetime | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class State(Attributes):
    """The part of a memory that a revision records."""

    category: Category
    scope: str
    reviewed: bool

    @property
    def texts(self) -> tuple[str, ...]:
        """All of its free text."""
        return (self.text, *filter(None, [self.summary]), *self.tags, *self.paths)


STATE_FIELDS = tuple(each.name for each in fields(State))


class Edits(TypedDict, total=False):
    """Some fields of a `State`, with their new values."""

    text: str
    summary: str | None
    category: Category
    scope: str
    status: Status
    privacy: Privacy
    tags: tuple[str, ...]
    paths: tuple[str, ...]
    importance: float
    trust: float
    pinned: bool
    tier: Tier
    reviewed: bool
    successor: str | None
    derived_from: str | None
    verified_at: datetime | None
    expires_at: datetime | None


def statement(text: str, entity: str | None) -> str:
    """Put an observation behind the name of its entity, without which it says little."""
    return f"{entity}: {text}" if entity else text


@dataclass(frozen=True, kw_only=True)
class Memory(State):
    """A memory as the store holds it now."""

    id: int
    uuid: str
    revision: str
    """The UUID of the revision that holds the current state."""
    author: str
    session: str | None
    created_at: datetime
    updated_at: datetime
    """When the text last changed. Rating, pinning or moving a memory does not make it younger."""
    access_count: int
    helpful_count: int
    last_accessed_at: datetime | None
    emotion: Emotion
    period: str
    event: str
    source: Source = NO_SOURCE
    anchors: tuple[Anchor, ...] = ()
    entity: str | None = None
    """What it is an observation of, unless its text names that."""

    @property
    def statement(self) -> str:
        """The text as it is shown, such as "legacy-billing: Must never be deployed"."""
        return statement(self.text, self.entity)

    @property
    def only_folder(self) -> str | None:
        """The one folder where it comes unasked, if it was meant for a project outside any."""
        return self.source.folder if self.scope == GLOBAL and not self.source.project else None

    @property
    def home(self) -> str | None:
        """The project whose files its anchors name."""
        return self.source.project if self.scope == GLOBAL else self.scope

    @property
    def package(self) -> str | None:
        """The package of its own project that it was written in."""
        return self.source.package if self.scope == self.source.project else None

    @property
    def part(self) -> str | None:
        """The package or plain folder that it speaks of."""
        return self.package or self.only_folder

    def may_compete_with(self, part: str | None) -> bool:
        """Whether a text of that part could repeat or contradict it. Two parts never do."""
        return None in (part, self.part) or part == self.part

    @property
    def state(self) -> State:
        return State(**{name: getattr(self, name) for name in STATE_FIELDS})
