"""Showing and stopping the following of imported files."""

from pathlib import Path

from mnemo_tui.cli.output import say, show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer.following import changes


def sync_followed(mnemo: Mnemo) -> set[Path]:
    """Bring in the changes and say what they were. Give the real paths of all that is followed."""
    from mnemo_tui.services.transfer.following import manage

    for path, report in changes.catch_up(mnemo).items():
        counts = {
            "new": report.imported,
            "updated": report.updated,
            "archived": report.retired,
            "waiting for `mnemo review`": report.pending_review,
        }
        if facts := [f"{count:,} {word}" for word, count in counts.items() if count]:
            say(f"Followed {path}: {', '.join(facts)}.")
    standings = manage.listed(mnemo)
    for each in standings:
        if each.trouble:
            say(f"{each.path}: {each.trouble}")
    return {each.path.resolve() for each in standings}


def show_followed(mnemo: Mnemo, as_json: bool) -> None:
    from mnemo_tui.services.transfer.following import manage

    changes.catch_up(mnemo)
    standings = manage.listed(mnemo)
    if as_json:
        show_json(standings)
    elif standings:
        show_table(
            [
                "new files" if each.is_folder else counted(each.memories),
                each.path,
                "missing" if each.is_missing else each.trouble,
            ]
            for each in standings
        )
    else:
        say("Nothing is followed. `mnemo import AGENTS.md` imports a file and follows it.")


def stop_following(mnemo: Mnemo, path: Path, as_json: bool) -> None:
    from mnemo_tui.services.transfer.following import manage

    stopped = manage.stop(mnemo, path)
    if as_json:
        show_json(stopped)
    else:
        show(f"{path} is no longer followed. Its memories stay.")
