"""The base of our scrolling panes."""

from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from mnemo_tui.tui.shell import Part
from mnemo_tui.tui.text import fit


class Lines(ScrollView, Part, can_focus=True, inherit_bindings=False):
    """Draws only the lines that are on screen."""

    ALLOW_SELECT = False

    @property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    @property
    def line_count(self) -> int:
        return self.scrollable_content_region.height

    def set_titles(self, title: Content | str, subtitle: Content | str = "") -> None:
        self.border_title = Content(title) if isinstance(title, str) else title
        self.border_subtitle = Content(subtitle) if isinstance(subtitle, str) else subtitle

    def paint(self, content: Content, style: Style | None = None) -> Strip:
        width, style = self.line_width, style or self.visual_style
        strips = Visual.to_strips(self, fit(content, width), width, 1, style)
        return strips[0] if strips else Strip.blank(width)
