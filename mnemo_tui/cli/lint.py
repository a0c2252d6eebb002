"""`mnemo lint`."""

from itertools import groupby

import click

from mnemo_tui.cli.options import OneOf, json_option, pass_mnemo, scope_option
from mnemo_tui.cli.output import fail, progress_bar, say, show, show_json
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.health.findings import Finding, Fix, Report
from mnemo_tui.services.context import Mnemo

_SHOWN_OF_A_KIND = 20


@click.command("lint")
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

    Also checks the hand-written parts of linked instruction files, and never changes them.

    \b
    Examples:
      mnemo lint --scope all
      mnemo lint --fix
      mnemo lint --apply 3fa9c01b2e supersede --keep 14
      mnemo lint --fail-under 80
    """
    from mnemo_tui.services.health import fixes, lint

    if chosen is None and (keep is not None or text is not None):
        raise click.UsageError("--keep and --text go with --apply")
    with progress_bar() as progress:
        if chosen:
            finding = _named(lint.run(mnemo, scope, progress, with_dismissed=True), chosen[0])
            fixes.apply(mnemo, finding, chosen[1], keep=keep, text=text)
        report = lint.run(mnemo, scope, progress, with_dismissed=show_all)
        fixed = fixes.fix_safe(mnemo, report, progress) if fix else []
        if fixed:
            report = lint.run(mnemo, scope, progress, with_dismissed=show_all)
    show_json(report) if as_json else _show_report(report, show_all)
    if chosen:
        key, applied = chosen
        way_back = f"; `mnemo lint --apply {key} reopen` takes it back"
        say(f"Applied {applied} to {key}{way_back if applied is Fix.DISMISS else ''}.")
    if fix:
        undo = "; `mnemo undo` takes it back" if fixed else ""
        say(f"Fixed {counted(len(fixed), 'finding')}{undo}.")
    if fail_under is not None and report.health_score < fail_under:
        fail(f"health is {report.health_score}, under the {fail_under} asked for")


def _named(report: Report, key: str) -> Finding:
    for finding in report.findings:
        if finding.key == key:
            return finding
    raise NotFoundError(f"there is no finding {key[:20]}; `mnemo lint` shows the keys of a scope")


def _show_report(report: Report, show_all: bool) -> None:
    for check, group in groupby(report.findings, lambda finding: finding.check):
        findings = list(group)
        shown = findings if show_all else findings[:_SHOWN_OF_A_KIND]
        show(f"{check} ({len(findings):,})")
        for finding in shown:
            show(f"  {finding.key}  {finding.detail}")
            state = "dismissed; " if finding.is_dismissed else ""
            show(f"  {'':10}  {state}fixes: {', '.join(finding.fixes)}")
        if len(shown) < len(findings):
            show(f"  and {len(findings) - len(shown):,} more; --all shows them")
        show()
    found = counted(sum(report.counts.values()), "finding")
    show(f"Health {report.health_score}/100: {found} in {counted(report.scanned)}.")
    if report.findings:
        show("Findings are heuristic; check each before `mnemo lint --apply KEY FIX`.")
    if safe := sum(finding.safe for finding in report.findings):
        say(f"`mnemo lint --fix` safely settles {safe:,} of them.")
