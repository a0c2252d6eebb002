"""`mnemo skills`."""

from pathlib import Path

import click

from mnemo_tui.cli.file_reports import show_reports
from mnemo_tui.cli.options import PATH, json_option, pass_mnemo
from mnemo_tui.cli.output import say, show, show_json, show_table, shown_if_refused
from mnemo_tui.core.display import counted
from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.times import age
from mnemo_tui.services import filesync, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.filesync import skills

_names_argument = click.argument("names", metavar="[NAME]...", nargs=-1)
_project_option = click.option("--project", is_flag=True, help="In this project, not for the user.")
_folder_option = click.option(
    "--folder", type=PATH, help="A skills folder, instead of those of the agents present."
)


@click.group("skills", invoke_without_command=True)
@json_option
@click.pass_context
def skills_command(context: click.Context, as_json: bool) -> None:
    """List, install, update and remove skills.

    Where a command takes one NAME, `protocol` stands for the text at the top of each block.

    \b
    Examples:
      mnemo skills
      mnemo skills install memory-kernel
      mnemo skills edit protocol
    """
    if context.invoked_subcommand is None:
        context.invoke(list_skills, as_json=as_json)


@skills_command.command("list")
@json_option
@pass_mnemo
def list_skills(mnemo: Mnemo, as_json: bool) -> None:
    """List the skills, and where each is installed."""
    reports = filesync.links(mnemo)
    copies = {
        name: [each for each in reports if each.skill == name] for name in skills.available(mnemo)
    }
    if as_json:
        show_json(
            [
                {"name": name, "edited": skills.is_edited(mnemo, name), "copies": own}
                for name, own in copies.items()
            ]
        )
        return
    for name, own in copies.items():
        version = "edited" if skills.is_edited(mnemo, name) else "as packaged"
        installed = counted(len(own), "copy", "copies") if own else "not installed"
        show(f"{name}: {version}, {installed}")
        for copy in own:
            show(f"  {copy.state:<9} {copy.path}")


@skills_command.command("install")
@_names_argument
@_project_option
@_folder_option
@json_option
@pass_mnemo
def install_skills(
    mnemo: Mnemo, names: tuple[str, ...], project: bool, folder: Path | None, as_json: bool
) -> None:
    """Install skills (by default all) for the agents present."""
    folders = [folder] if folder else _agents_folders(mnemo, project)
    if project and not folder:
        projects.register_folder(mnemo)
    reports = [
        skills.install(mnemo, name, each, user_level=not (project or folder))
        for name in names or skills.available(mnemo)
        for each in folders
    ]
    show_reports(reports, as_json)


@skills_command.command("remove")
@_names_argument
@_project_option
@_folder_option
@json_option
@pass_mnemo
def remove_skills(
    mnemo: Mnemo, names: tuple[str, ...], project: bool, folder: Path | None, as_json: bool
) -> None:
    """Remove the copies of skills (by default all). Your edits stay in the store."""
    reports = [
        skills.remove(mnemo, name, each)
        for name in names or skills.available(mnemo)
        for each in ([folder] if folder else skills.folders_in_use(mnemo, project))
        if filesync.is_linked(mnemo, skills.copy_path(name, each))
    ]
    if not reports:
        raise NotFoundError("no such skill is installed there; `mnemo skills` lists the copies")
    show_reports(reports, as_json)


@skills_command.command("update")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
@json_option
@pass_mnemo
def update_copies(mnemo: Mnemo, files: tuple[Path, ...], as_json: bool) -> None:
    """Merge your versions into their copies, this project's too."""
    reports = skills.update(mnemo, files or None)
    if not reports:
        say("There are no copies to update.")
    show_reports(reports, as_json)


@skills_command.command("take")
@click.argument("file", type=PATH)
@json_option
@pass_mnemo
def take_from_copy(mnemo: Mnemo, file: Path, as_json: bool) -> None:
    """Merge the edits in a project's copy into your own version."""
    show_reports(skills.update(mnemo, [file], take=True), as_json)


@skills_command.command("show")
@click.argument("name")
@click.option("--version", "number", type=int, help="An earlier version, as `history` numbers it.")
@pass_mnemo
def show_text(mnemo: Mnemo, name: str, number: int | None) -> None:
    """Print your version of a skill or of the protocol text."""
    versions = dict(enumerate(skills.history(mnemo, name), 1))
    if number is not None and number not in versions:
        raise NotFoundError(f"{name} has no version {number}; `mnemo skills history` lists them")
    show((versions[number].text if number else skills.text(mnemo, name)).removesuffix("\n"))


@skills_command.command("history")
@click.argument("name")
@json_option
@pass_mnemo
def list_versions(mnemo: Mnemo, name: str, as_json: bool) -> None:
    """List your versions of a skill or of the protocol text."""
    versions = skills.history(mnemo, name)
    if as_json:
        show_json(versions)
    elif versions:
        now = mnemo.now()
        show_table([n, age(each.at, now), each.author] for n, each in enumerate(versions, 1))
    else:
        say(f"{name} has never been edited.")


@skills_command.command("edit")
@click.argument("name")
@pass_mnemo
def edit_text(mnemo: Mnemo, name: str) -> None:
    """Edit a skill or the protocol text in $EDITOR."""
    opened = skills.text(mnemo, name)
    edited = click.edit(opened, extension=".md")
    if edited is None or edited == opened:
        say("Nothing was changed.")
        return
    with shown_if_refused(edited):
        reports = skills.save_text(mnemo, name, edited, opened)
    show_reports(reports, as_json=False)
    say(f"Saved {name}.")


@skills_command.command("reset")
@click.argument("name")
@pass_mnemo
def reset_text(mnemo: Mnemo, name: str) -> None:
    """Go back to the packaged text. Your version stays in the history."""
    show_reports(skills.reset(mnemo, name), as_json=False)
    say(f"{name} is as packaged again.")


def _agents_folders(mnemo: Mnemo, project: bool) -> list[Path]:
    from mnemo_tui.services import install

    try:
        return install.skill_folders(mnemo, project)
    except NotFoundError:
        raise NotFoundError("no agent was found; name a skills folder with --folder") from None
