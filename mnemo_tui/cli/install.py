"""`mnemo install` and `mnemo uninstall`."""

import click

from mnemo_tui.agents import backups, catalog
from mnemo_tui.cli.options import dry_run_option, json_option, pass_mnemo, yes_option
from mnemo_tui.cli.output import agrees, confirm, fail, progress_bar, say, show_json, show_table
from mnemo_tui.cli.serve import toolset_names
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import MnemoError, describe
from mnemo_tui.core.model.install_plan import Plan
from mnemo_tui.files.paths import short_path
from mnemo_tui.services.context import Mnemo

_agents_argument = click.argument(
    "agents", metavar="[AGENT]...", nargs=-1, type=click.Choice(catalog.NAMES, case_sensitive=False)
)


def _toolsets(context: click.Context, option: click.Parameter, spelling: str | None) -> str | None:
    return ",".join(toolset_names(context, option, spelling)) if spelling else None


@click.command("install")
@_agents_argument
@click.option("--project", is_flag=True, help="Set up this project, not the user.")
@click.option("--tools", callback=_toolsets, help="Toolsets beside core: graph, facts, admin.")
@dry_run_option
@yes_option
@json_option
@pass_mnemo
def install_command(
    mnemo: Mnemo,
    agents: tuple[str, ...],
    project: bool,
    tools: str | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Connect your coding agents to mnemo.

    Adds the MCP server, hooks, skills and the memory block for each AGENT (claude, codex, gemini,
    cursor, opencode), by default for all that are on this machine. It shows the changes and asks
    first, and backs up each file. --yes never imports other tools' memory, nor fetches lint's
    judge.

    \b
    Examples:
      mnemo install
      mnemo install claude codex --yes
      mnemo install --project --dry-run
      mnemo install --tools core,admin
    """
    from mnemo_tui.services import install

    plan = _carry_out(
        mnemo, install.plan_install(mnemo, agents, project, tools), dry_run, yes, as_json
    )
    if not dry_run:
        _fetch_model(mnemo)
        _offer_imports(mnemo, ask=not yes)
        _offer_language_model(mnemo, plan, ask=not yes)
        _offer_judge(mnemo, ask=not yes)
    _conclude(plan, dry_run)


@click.command("uninstall")
@_agents_argument
@click.option("--project", is_flag=True, help="Only what was set up for this project.")
@dry_run_option
@yes_option
@json_option
@pass_mnemo
def uninstall_command(
    mnemo: Mnemo, agents: tuple[str, ...], project: bool, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Take mnemo out of your agents' files. Memories stay.

    Removes what `mnemo install` added, for the user and in every project. A file that nobody has
    changed since comes back byte for byte.

    \b
    Examples:
      mnemo uninstall
      mnemo uninstall gemini
      mnemo uninstall --project --yes
    """
    from mnemo_tui.services import install

    plan = install.plan_removal(mnemo, agents, project)
    _conclude(_carry_out(mnemo, plan, dry_run, yes, as_json), dry_run)


def _carry_out(mnemo: Mnemo, plan: Plan, dry_run: bool, yes: bool, as_json: bool) -> Plan:
    from mnemo_tui.services import install

    if not as_json:
        show_table(
            [each.agent, each.action, each.title, short_path(each.path)] for each in plan.steps
        )
    elif plan.changes and not (yes or dry_run):
        say("\n".join(each.summary for each in plan.changes))
    if plan.changes and not dry_run:
        confirm(f"Change {_files(plan)}?", yes)
    if plan.steps and not dry_run:
        plan = install.apply_plan(mnemo, plan)
    if as_json:
        show_json(plan)
    if not plan.changes:
        say("Nothing to change." if plan.steps else "Nothing is installed.")
    elif not dry_run:
        folder = backups.folder(mnemo.paths)
        kept = f" Backups are in {short_path(folder)}." if folder.is_dir() else ""
        say(f"Changed {_files(plan)}.{' Memories stay.' if plan.removing else kept}")
    return plan


def _conclude(plan: Plan, dry_run: bool) -> None:
    if plan.notes and (plan.changes or not dry_run):
        say("\n".join(["Left to you:", *(f"  {note}" for note in plan.notes)]))
    for problem in plan.problems[:-1]:
        say(f"mnemo: {problem}")
    if plan.problems:
        fail(plan.problems[-1])


def _fetch_model(mnemo: Mnemo) -> None:
    from mnemo_tui.services import embeddings

    try:
        with progress_bar() as progress:
            if embeddings.download(mnemo, progress):
                say(f"Downloaded {mnemo.config.model.name}.")
            embeddings.fill(mnemo, progress)
    except (MnemoError, OSError) as error:
        say(f"Going on without the model: {describe(error)}")


def _offer_judge(mnemo: Mnemo, ask: bool) -> None:
    from mnemo_tui.cli.model import fetch_judge
    from mnemo_tui.services.health import judge

    if judge.is_present(mnemo):
        return
    if not (ask and agrees(f"Download lint's judge ({judge.SIZE}), which {judge.BENEFIT}?")):
        say(f"Lint's judge {judge.BENEFIT}; `{judge.COMMAND}` fetches it ({judge.SIZE}).")
        return
    try:
        fetch_judge(mnemo)
    except (MnemoError, OSError) as error:
        say(f"Going on without the judge: {describe(error)}")


def _offer_imports(mnemo: Mnemo, ask: bool) -> None:
    from mnemo_tui.services.transfer import discovery, run_import

    for found in discovery.discover(mnemo):
        where = f"{found.description} in {short_path(found.path)}"
        if not (ask and agrees(f"Import {where}?")):
            say(f"Found {where}; `mnemo import PATH` brings that in.")
            continue
        try:
            with progress_bar() as progress:
                report = run_import.run(mnemo, found.path, format=found.format, progress=progress)
        except (MnemoError, OSError) as error:
            say(f"Not imported: {describe(error)}")
            continue
        say(f"Imported {counted(report.imported)}.")
        for problem in report.problems:
            say(f"{found.path}: {problem.place}: {problem.cause}")


def _offer_language_model(mnemo: Mnemo, plan: Plan, ask: bool) -> None:
    from mnemo_tui.services import llm_backend, settings

    agent = llm_backend.on_offer(mnemo, [each.agent for each in plan.changes])
    if agent is None:
        return
    say(
        f"Optional: {agent.title} can distil finished sessions into proposals for your review. "
        "That sends it their prompts and answers in the background, and uses your plan or API "
        "credit: about one call of up to 15,000 tokens for a session, and at most "
        f"{mnemo.config.llm.daily_calls} calls a day."
    )
    if ask and agrees(f"Use {agent.title} as mnemo's language model?"):
        settings.change(mnemo, "llm.agent", agent.name)
    else:
        say(f"`mnemo config set llm.agent {agent.name}` turns that on.")


def _files(plan: Plan) -> str:
    return counted(len({each.path for each in plan.changes}), "file")
