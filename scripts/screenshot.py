"""Draw the README's picture of the app. Run as `python -m scripts.screenshot`."""

import asyncio
import tempfile
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.app import App

from mnemo_tui.files.paths import Paths
from mnemo_tui.services.context import Mnemo
from tests.support import Clock
from tests.tui import demo
from tests.tui.driver import running

TARGET = Path(__file__).parent.parent / "docs" / "screenshot.svg"

_SIZE = (150, 30)
_CELL_WIDTH, _CELL_HEIGHT, _BASELINE, _MARGIN = 9, 18, 14, 10
_FONTS = "Menlo, 'DejaVu Sans Mono', Consolas, 'PingFang SC', 'Noto Sans CJK SC', monospace"
_FONT = f'font-family="{_FONTS}" font-size="14.95"'


def picture(app: App[None]) -> str:
    """Unlike Textual's own export, this keeps CJK on the grid and fetches no font."""
    width, height = app.size.width * _CELL_WIDTH, app.size.height * _CELL_HEIGHT
    backs, texts = [], []
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        column = 0
        for segment in strip.simplify():
            backs.append(_background(segment, column, row))
            texts += _glyphs(segment, column, row)
            column += segment.cell_length
    right, bottom = width + 2 * _MARGIN, height + 2 * _MARGIN
    outer = f'width="{right}" height="{bottom}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right} {bottom}" {outer}>',
            f'<rect {outer} rx="{_MARGIN}" fill="{app.current_theme.background}"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})" {_FONT}>',
            '<g shape-rendering="crispEdges">',
            *backs,
            "</g>",
            *texts,
            "</g></svg>\n",
        ]
    )


def _colours(style: Style | None) -> tuple[str, str]:
    style = style or Style()
    ink, paper = (
        each.get_truecolor().hex if each else "none" for each in (style.color, style.bgcolor)
    )
    return (paper, ink) if style.reverse else (ink, paper)


def _background(segment: Segment, column: int, row: int) -> str:
    place = f'x="{column * _CELL_WIDTH}" y="{row * _CELL_HEIGHT}"'
    size = f'width="{segment.cell_length * _CELL_WIDTH}" height="{_CELL_HEIGHT}"'
    return f'<rect {place} {size} fill="{_colours(segment.style)[1]}"/>'


def _glyphs(segment: Segment, column: int, row: int) -> Iterator[str]:
    style = segment.style or Style()
    look = f'fill="{_colours(style)[0]}"' + ' font-weight="bold"' * bool(style.bold)
    look += ' text-decoration="underline"' * bool(style.underline)
    for cells, group in groupby(segment.text, cell_len):
        run = "".join(group)
        # Wide characters are placed one by one, since no font makes them exactly two cells.
        for text in run if cells > 1 else [run]:
            if text.strip():
                place = f'x="{column * _CELL_WIDTH}" y="{row * _CELL_HEIGHT + _BASELINE}"'
                length = f'textLength="{cell_len(text) * _CELL_WIDTH}"'
                yield f'<text {place} {length} {look} xml:space="preserve">{escape(text)}</text>'
            column += cell_len(text)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clock, home = Clock(), Path(folder)
        mnemo = Mnemo.open(Paths.locate(home, home / "config.toml"), cwd=home, clock=clock)
        demo.fill(mnemo, clock)
        async with running(demo.open_project(mnemo, clock), _SIZE) as app:
            TARGET.write_text(picture(app.app), encoding="utf-8")
        mnemo.close()


if __name__ == "__main__":
    asyncio.run(main())
