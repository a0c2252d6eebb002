"""The one-line bars around a view: tabs above it, the status and the keys below."""

from collections.abc import Mapping

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget

from mnemo_tui.tui.actions import ACTIONS
from mnemo_tui.tui.keymap import Offer, key_label
from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import dotted, fit, gauge, key_hint, line, muted, spread

_LAST_KEYS = ("help", "quit")
_GAP = Content("  ")
_TICK_SECONDS = 0.2


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"action": action}))


class Bar(Widget, Part):
    """A bar in which clicking a `clickable` part runs its action."""

    ALLOW_SELECT = False

    async def on_click(self, event: events.Click) -> None:
        for offer in self.app.keymap.offers(self.screen):
            if offer.action.name == event.style.meta.get("action"):
                self.app.call_later(self.app.perform, offer)


class TabBar(Bar):
    """The row of tabs.

    Where the tabs do not all fit, some fold under others and show on a second line.
    """

    active = reactive("", layout=True)
    badges: reactive[Mapping[str, int]] = reactive(dict, layout=True)

    def __init__(self, names: tuple[str, ...], folds: Mapping[str, str]) -> None:
        """Set up the tabs.

        `folds` gives, for each tab that may fold, the one that it goes under.
        """
        super().__init__()
        self._names = names
        self._folds = folds
        self.set_reactive(TabBar.active, names[0])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.size.width))

    def _lines(self, width: int) -> list[Content]:
        brand = Content.styled(" mnemo ", "bold $accent")
        numbered = brand + " " + Content(" ").join(self._tab(each, True) for each in self._names)
        plain = Content().join(self._tab(each, False) for each in self._names)
        for whole in (numbered, brand + plain, plain):
            if whole.cell_length <= width:
                return [whole]
        host = self._folds.get(self.active, self.active)
        tabs = Content().join(
            self._tab(each, False, host) for each in self._names if each not in self._folds
        )
        first = fit(brand + tabs if (brand + tabs).cell_length <= width else tabs, width)
        guests = [guest for guest, under in self._folds.items() if under == host]
        pages = Content().join(self._tab(each, True) for each in (host, *guests))
        indent = min(first.plain.find(ACTIONS[host].summary) - 1, width - pages.cell_length)
        return [first, fit(pages.pad_left(max(indent, 0)), width)] if guests else [first]

    def _tab(self, name: str, with_key: bool, host: str = "") -> Content:
        key = "".join(map(key_label, self.app.keymap.keys(name)[:1])) if with_key else ""
        badge = f" {count:,}" if (count := self.badges.get(name)) else ""
        title = ACTIONS[name].summary
        if name == host and host in self._folds.values():
            tab = Content.styled(f" {title}{badge} ", "bold $primary")
        elif name == self.active:
            tab = Content.styled(
                f" {key} {title}".replace("  ", " ") + f"{badge} ", "bold reverse $primary"
            )
        else:
            tab = Content.assemble(
                " ", muted(key and f"{key} "), title, (badge, "bold $accent"), " "
            )
        return clickable(tab, name)


class StatusBar(Bar):
    """The last remark or the work in progress, and the state of the store."""

    facts: reactive[tuple[Content, ...]] = reactive(())

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_TICK_SECONDS, self._update, pause=True)
        self.watch(self.app, "remark", self._update)
        self.watch(self.app, "long_work", self._update)

    def _update(self) -> None:
        (self._ticker.resume if self.app.long_work else self._ticker.pause)()
        self.refresh()
        self.screen.refresh_bindings()  # work that reports progress can be stopped

    def render(self) -> Content:
        left, right = self._progress() or self.app.remark, dotted(*self.facts)
        fits = left.cell_length + right.cell_length < self.size.width
        return spread(left, right if fits or not left else Content(), self.size.width)

    def _progress(self) -> Content | None:
        if (work := self.app.shown_work) is None:
            return None
        title = line(f"{work.title}… ", "$accent")
        if work.done >= work.total:  # A full gauge would hide that another stage has begun.
            return title
        return (
            title
            + gauge(work.done / work.total, 16, "$accent")
            + muted(f" {work.done:,}/{work.total:,}")
        )


class KeyBar(Bar):
    """The keys that apply where the focus is, as many as fit."""

    def __init__(self, hints: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.hints = hints or {}

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        offers = [each for each in self.app.keymap.offers(self.screen) if each.keys]
        last = _GAP.join(
            self._entry(each, each.action.name) for each in offers if each.action.name in _LAST_KEYS
        )
        room = self.size.width - last.cell_length
        shown = Content()
        for offer in sorted(offers, key=lambda each: each.action.is_minor):
            if hint := self.hints.get(offer.action.name, offer.action.hint):
                entry = self._entry(offer, hint) + _GAP
                if shown.cell_length + entry.cell_length > room:
                    break
                shown += entry
        return spread(shown.rstrip(), last, self.size.width)

    def _entry(self, offer: Offer, hint: str) -> Content:
        return clickable(key_hint(key_label(offer.keys[0]), hint), offer.action.name)
