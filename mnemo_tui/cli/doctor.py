"""`mnemo doctor`."""

import sys

import click

from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import progress_bar, show_json, show_table
from mnemo_tui.services.context import Mnemo


@click.command("doctor")
@click.option("--fix", is_flag=True, help="First rebuild the index and vectors, and clear the log.")
@json_option
@pass_mnemo
def doctor_command(mnemo: Mnemo, fix: bool, as_json: bool) -> None:
    """Check the store, model, linked files and agents.

    Exits 1 if it finds a fault, and says how to mend each one.

    \b
    Examples:
      mnemo doctor
      mnemo doctor --fix
    """
    from mnemo_tui.services.maintenance import doctor

    if fix:
        with progress_bar() as progress:
            doctor.repair(mnemo, progress)
    checks = doctor.examine(mnemo)
    healthy = doctor.is_healthy(checks)
    if as_json:
        show_json({"healthy": healthy, "checks": checks})
    else:
        rows: list[tuple[str, str, str]] = []
        for check in checks:
            rows.append((check.status, check.name, check.detail))
            rows += [("", "", f"-> {check.remedy}")] * bool(check.remedy)
        show_table(rows)
    sys.exit(0 if healthy else 1)
