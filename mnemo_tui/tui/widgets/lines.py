"""The base of our scrolling panes."""

from collections.abc import Hashable

from rich.segment import Segment
from textual.cache import LRUCache
from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import dotted, fit

_CACHED_LINES = 256


class Lines(ScrollView, Part, can_focus=True, inherit_bindings=False):
    """Draws only the lines that are on screen."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str = "pane") -> None:
        super().__init__(id=id, classes=classes)
        self._painted: LRUCache[Hashable, Strip] = LRUCache(_CACHED_LINES)
        self._titles = (Content(), Content())

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    @property
    def line_count(self) -> int:
        return self.scrollable_content_region.height

    def set_titles(self, title: Content | str, subtitle: Content | str = "") -> None:
        titles = (dotted(title), dotted(subtitle))
        if titles != self._titles:
            self.border_title, self.border_subtitle = self._titles = titles

    def paint(self, content: Content, style: Style | None = None) -> Strip:
        width, style = self.line_width, style or self.visual_style
        key = (content.plain, *content.spans, width, style)
        if (strip := self._painted.get(key)) is None:
            parts = fit(content, width).render(style, end="")
            strip = Strip([Segment(text, each.rich_style) for text, each in parts if text], width)
            self._painted[key] = strip
        return strip

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painted.clear()
