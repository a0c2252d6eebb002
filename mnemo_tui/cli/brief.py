"""`mnemo brief`."""

from typing import TYPE_CHECKING

import click

from mnemo_tui.agents import catalog
from mnemo_tui.cli.options import json_option, pass_mnemo
from mnemo_tui.cli.output import say, show, show_json
from mnemo_tui.core.display import counted
from mnemo_tui.core.serialize import plain
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.transfer.following import changes

if TYPE_CHECKING:
    from mnemo_tui.services.sessions.brief import Brief


@click.command("brief")
@click.option(
    "--agent",
    type=click.Choice(catalog.NAMES, case_sensitive=False),
    help="Leave out what this agent loads from its files.",
)
@click.option("--task", help="Put the memories closest to this task first.")
@click.option("--prompt", help="Show instead what this prompt would bring up.")
@json_option
@pass_mnemo
def brief_command(
    mnemo: Mnemo, agent: str | None, task: str | None, prompt: str | None, as_json: bool
) -> None:
    """Show what an agent is told when a session starts here.

    \b
    Examples:
      mnemo brief
      mnemo brief --agent codex
      mnemo brief --prompt "add a dependency"
    """
    from mnemo_tui.services.sessions import auto_recall, brief

    changes.catch_up(mnemo)
    if prompt is None:
        composed = brief.compose(mnemo, task=task, agent=agent)
        result, text, remark = plain(composed), composed.text, _account(composed)
    else:
        recall = auto_recall.preview(mnemo, prompt, agent)
        result, text = plain(recall), recall.text
        remark = f"{counted(len(recall.memories))} in {counted(len(text), 'character')}."
        remark += f" Cut: {counted(len(recall.cut))}." if recall.cut else ""
    if as_json:
        show_json(result)
        return
    if text:
        show(text)
    say(remark)


def _account(composed: "Brief") -> str:
    shown = counted(len(composed.memory_ids))
    parts = [f"{shown} in {composed.size:,} of {composed.budget:,} characters."]
    if composed.in_files:
        parts.append(f"Left to the agent's files: {composed.in_files:,}.")
    cuts = ", ".join(
        f"{count:,} {title.lower()}" for title, count in composed.cut_by_section.items()
    )
    parts.append(f"Cut: {cuts}." if cuts else "Nothing was cut.")
    return " ".join(parts)
