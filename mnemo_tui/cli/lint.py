"""`mnemo lint`."""

import os
from functools import partial
from itertools import groupby
from pathlib import Path

import click

from mnemo_tui.cli.options import OneOf, json_option, pass_mnemo, scope_option
from mnemo_tui.cli.output import fail, progress_bar, say, show, show_json
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.health.findings import Finding, Fix, Report, label
from mnemo_tui.services.context import Mnemo

_SHOWN_OF_A_KIND = 20


@click.command("lint")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
@scope_option
@click.option("--fix", is_flag=True, help="Apply the safe fixes, as one undoable step.")
@click.option(
    "--apply",
    "chosen",
    type=(str, OneOf(Fix)),
    metavar="KEY FIX",
    help=f"Apply one fix to one finding: {', '.join(Fix)}.",
)
@click.option("--keep", type=int, metavar="ID", help="With --apply: the memory that stays.")
@click.option("--text", help="With --apply KEY merge: the merged text.")
@click.option("--all", "show_all", is_flag=True, help="Show every finding, dismissed ones too.")
@click.option(
    "--fail-under", type=click.IntRange(0, 100), metavar="SCORE", help="Exit 1 below this health."
)
@json_option
@pass_mnemo
def lint_command(
    mnemo: Mnemo,
    files: tuple[Path, ...],
    scope: str | None,
    fix: bool,
    chosen: tuple[str, Fix] | None,
    keep: int | None,
    text: str | None,
    show_all: bool,
    fail_under: int | None,
    as_json: bool,
) -> None:
    """Find contradictions, duplicates and stale memories.

    Also checks the instruction files and skills that agents load here, and never changes them.
    With FILE, checks only those files, and needs no store.

    \b
    Examples:
      mnemo lint --scope all
      mnemo lint --fix
      mnemo lint --apply 3fa9c01b2e supersede --keep 14
      mnemo lint AGENTS.md .claude/skills/*/SKILL.md --fail-under 100
    """
    from mnemo_tui.services.health import doubts, fixes, lint

    if chosen is None and (keep is not None or text is not None):
        raise click.UsageError("--keep and --text go with --apply")
    if files and (fix or scope):
        raise click.UsageError("--fix and --scope are for memories, so they go without FILE")
    with progress_bar() as progress:
        check = (
            partial(lint.of_files, mnemo, files, progress)
            if files
            else partial(lint.run, mnemo, scope, progress)
        )
        if not (files or chosen) and (settled := doubts.settle(mnemo, scope, progress)):
            say(f"The language model settled {counted(settled, 'doubtful pair')}.")
        if chosen:
            finding = _named(check(with_dismissed=True), chosen[0])
            fixes.apply(mnemo, finding, chosen[1], keep=keep, text=text)
        report = check(with_dismissed=show_all)
        fixed = fixes.fix_safe(mnemo, report, progress) if fix else []
        if fixed:
            report = check(with_dismissed=show_all)
    if as_json:
        show_json(report)
    else:
        _show_lines(report, mnemo.cwd) if files else _show_report(report, mnemo.cwd, show_all)
    if chosen:
        key, applied = chosen
        way_back = f"; `mnemo lint --apply {key} reopen` takes it back"
        say(f"Applied {applied} to {key}{way_back if applied is Fix.DISMISS else ''}.")
    if fix:
        for finding in fixed if show_all else fixed[:_SHOWN_OF_A_KIND]:
            say(f"{finding.fixes[0]}: {finding.detail}")
        undo = "; `mnemo undo` takes it back" if fixed else ""
        say(f"Fixed {counted(len(fixed), 'finding')}{undo}.")
    if fail_under is not None and report.health_score < fail_under:
        fail(f"health is {report.health_score}, under the {fail_under} asked for")


def _named(report: Report, key: str) -> Finding:
    for finding in report.findings:
        if finding.key == key:
            return finding
    raise NotFoundError(f"there is no finding {key[:20]}; `mnemo lint` shows the keys of a scope")


def _health(report: Report, scanned: str) -> str:
    found = sum(report.counts.values())
    at_no_cost = "no points lost for " * (found > 0 and report.health_score == 100)
    return (
        f"Health {report.health_score}/100: {at_no_cost}{counted(found, 'finding')} in {scanned}."
    )


def _show_lines(report: Report, cwd: Path) -> None:
    """Print one finding a line as compilers do, so that editors and CI can jump to each."""
    for finding in report.findings:
        dismissed = " (dismissed)" * finding.is_dismissed
        line = f"{label(finding.place)}: {finding.check}: {finding.message}{dismissed}"
        show(line.replace(f"{cwd}{os.sep}", ""))
    say(_health(report, counted(report.scanned, "file")))


def _show_report(report: Report, cwd: Path, show_all: bool) -> None:
    for check, group in groupby(report.findings, lambda finding: finding.check):
        findings = list(group)
        shown = findings if show_all else findings[:_SHOWN_OF_A_KIND]
        show(f"{check} ({len(findings):,})")
        for finding in shown:
            show(f"  {finding.key}  {finding.detail.replace(f'{cwd}{os.sep}', '')}")
            state = "dismissed; " if finding.is_dismissed else ""
            show(f"  {'':10}  {state}fixes: {', '.join(finding.fixes)}")
        if len(shown) < len(findings):
            show(f"  and {len(findings) - len(shown):,} more; --all shows them")
        show()
    in_files = " and the instruction files" * any(each.passages for each in report.findings)
    show(_health(report, counted(report.scanned) + in_files))
    if report.findings:
        show("Findings are heuristic; check each before `mnemo lint --apply KEY FIX`.")
    if report.note:
        say(report.note)
    if safe := sum(finding.safe for finding in report.findings):
        say(f"`mnemo lint --fix` safely settles {safe:,} of them.")
