"""Our two themes, and the colours that we add to any theme."""

from textual.color import Color
from textual.theme import Theme

from mnemo_tui.core.model.choices import Category

DARK = Theme(
    name="mnemo",
    primary="#7fb4ca",
    secondary="#a396d1",
    accent="#e6c384",
    success="#8fbf8a",
    warning="#e0a96d",
    error="#e27d86",
    foreground="#d5d8de",
    background="#161920",
    surface="#1c2029",
    panel="#232834",
)
LIGHT = Theme(
    name="mnemo-light",
    primary="#2a6f8e",
    secondary="#6a56a8",
    accent="#9a6410",
    success="#3d7d3f",
    warning="#b0650f",
    error="#b8404e",
    foreground="#2b303b",
    background="#faf8f3",
    surface="#f3f0e8",
    panel="#e9e5da",
    dark=False,
)

# On a dark background, then on a light one.
_CATEGORY_COLOURS = {
    Category.IDENTITY: ("#e39ab8", "#ad3c6c"),
    Category.PREFERENCE: ("#e6c384", "#926a0c"),
    Category.CODING_STYLE: ("#b3a1e6", "#6a4fb8"),
    Category.TOOL_PREF: ("#7ccfc0", "#177a6b"),
    Category.WORKFLOW: ("#9cc987", "#46792b"),
    Category.PATTERN: ("#d3a0dd", "#913fa1"),
    Category.PROJECT: ("#82b1ea", "#2a62ad"),
    Category.EVENT: ("#eba477", "#b1561a"),
    Category.CASE: ("#e88b8b", "#b53a3a"),
    Category.GENERAL: ("#a3adbd", "#5c6675"),
}


def extra_colours(theme: Theme) -> dict[str, str]:
    colours = {f"category-{name}": pair[not theme.dark] for name, pair in _CATEGORY_COLOURS.items()}
    if theme.ansi:
        return colours | dict.fromkeys(("muted", "faint"), "ansi_bright_black")
    generated = theme.to_color_system().generate()
    paper, ink = (Color.parse(generated[name]) for name in ("background", "foreground"))
    return colours | {"muted": paper.blend(ink, 0.62).hex, "faint": paper.blend(ink, 0.24).hex}


def category_style(category: str) -> str:
    return f"$category-{category}"


def score_style(share: float) -> str:
    """Green, amber or red for a figure between 0 and 1."""
    return "$success" if share >= 0.8 else "$warning" if share >= 0.5 else "$error"
