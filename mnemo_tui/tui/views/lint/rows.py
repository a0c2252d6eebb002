"""How findings look."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from textual.content import Content

from mnemo_tui.core.display import counted
from mnemo_tui.core.health.findings import Check, Finding, Passage, Report
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.times import ago
from mnemo_tui.files.paths import path_from
from mnemo_tui.tui.text import dotted, formatted, gauge, line, muted, spread
from mnemo_tui.tui.theme import category_style, score_style
from mnemo_tui.tui.widgets import labels
from mnemo_tui.tui.widgets.bars import clickable
from mnemo_tui.tui.widgets.diffs import Version, side_by_side
from mnemo_tui.tui.widgets.page import BLANK, Block
from mnemo_tui.tui.widgets.rows import Heading

_GRAVE = (Check.SECRET, Check.CONTRADICTION)


def score_line(report: Report) -> Content:
    share = report.health_score / 100
    style = score_style(share)
    score = (
        muted("Health ")
        + line(f"{report.health_score} ", f"bold {style}")
        + gauge(share, 10, style)
    )
    safe = sum(each.safe for each in report.findings)
    found = f"{counted(sum(report.counts.values()), 'finding')} in {counted(report.scanned)}"
    offer = clickable(line("no judge", "$warning"), "download_judge")
    return (
        score
        + "  "
        + dotted(
            muted(found),
            muted(f"{safe:,} safe") if safe else None,
            offer if report.note and not report.unjudged else None,
        )
    )


def grouped(findings: Sequence[Finding], by_category: bool) -> Iterator[Finding | Heading]:
    groups: dict[str, list[Finding]] = defaultdict(list)
    for each in sorted(findings, key=lambda each: each.is_dismissed):
        name = (each.category or "files") if by_category else each.check
        groups["dismissed" if each.is_dismissed else name].append(each)
    for name, group in groups.items():
        style = "$error" if any(each.check in _GRAVE for each in group) else "$warning"
        yield Heading(
            line(labels.words(name).capitalize(), f"bold {style}") + muted(f" {len(group):,}")
        )
        yield from group


def subject(finding: Finding, texts: Mapping[int, str]) -> str:
    """What a finding's row says. `texts` holds the wording of the loaded memories."""
    if finding.memory_ids and finding.check is not Check.SECRET:
        return texts.get(finding.memory_ids[-1], finding.detail)
    if finding.passages[1:]:
        return finding.place.text
    return finding.message if finding.passages else finding.detail


def row(finding: Finding, width: int, text: str, lookalike: str, cwd: Path) -> Content:
    dot = line("● ", category_style(finding.category) if finding.category else "$muted")
    places = [place(finding.place, cwd)] if finding.passages else []
    names = " ".join([*places, *(f"#{each}" for each in finding.memory_ids)])
    most = width * 2 // 5
    right = line("safe " if finding.safe else "", "$success") + muted(
        names if len(names) <= most else f"…{names[1 - most :]}"
    )
    return spread(
        dot + labels.summary(text, width - right.cell_length - 3, lookalike), right, width
    )


def place(passage: Passage, cwd: Path) -> str:
    return f"{path_from(cwd, passage.path)}:{passage.line}"


def detail(finding: Finding, found: Sequence[Memory], now: datetime, cwd: Path) -> Iterator[Block]:
    sides = [
        Version(place(each, cwd), each.text, [muted("written by hand")])
        for each in finding.passages
    ]
    sides += (_of_memory(each, now) for each in found)
    if len(sides) == 2:
        yield side_by_side(*sides)
        return
    lead = line(f"{sides[0].name} ", "bold $primary") if finding.passages else Content()
    yield lead + formatted(finding.message if finding.passages else finding.detail, "$warning")
    for side in sides if finding.check is not Check.SECRET else ():
        yield from (BLANK, formatted(side.text or ""), *side.notes) if side.text else ()


def _of_memory(memory: Memory, now: datetime) -> Version:
    origin = dotted(
        labels.author(memory.author),
        muted(ago(memory.updated_at, now)),
        muted(f"trust {memory.trust:.2f}"),
    )
    return Version(f"#{memory.id}", memory.text, [labels.headline(memory), origin])
