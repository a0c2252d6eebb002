"""The `mnemo` command. A subcommand's module loads only when it is called."""

import io
import os
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from mnemo_tui import __version__
from mnemo_tui.cli.output import fail
from mnemo_tui.core.errors import MnemoError, describe, is_closed_pipe
from mnemo_tui.files import error_log
from mnemo_tui.files.paths import Paths

# Help section, then command name, then its module under `cli`, which defines `<name>_command`.
_SECTIONS = {
    "Memories": {
        "add": "memories",
        "search": "search",
        "list": "listing",
        "show": "listing",
        "edit": "memories",
        "bulk-edit": "bulk_edit",
        "archive": "memories",
        "restore": "memories",
        "pin": "memories",
        "review": "review",
        "forget": "forget",
        "reminders": "reminders",
    },
    "History": {"history": "history", "undo": "history", "audit": "history"},
    "Health": {
        "stats": "stats",
        "lint": "lint",
        "dream": "dream",
        "calibrate": "calibrate",
        "graph": "graph",
        "doctor": "doctor",
    },
    "Agents": {
        "install": "install",
        "uninstall": "install",
        "skills": "skills",
        "instructions": "instructions",
        "brief": "brief",
        "sessions": "sessions",
        "serve": "serve",
        "hook": "hook",
    },
    "Files": {"link": "sync", "unlink": "sync", "sync": "sync", "watch": "sync"},
    "Data": {
        "import": "transfer",
        "export": "transfer",
        "backup": "backup",
        "remote": "remote",
        "projects": "projects",
    },
    "Setup": {"config": "config", "model": "model", "completion": "completion"},
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_WRITERS = ("add", "edit", "bulk-edit", "archive", "review", "forget", "sync")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"mnemo_tui.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # Click suggests only commands that it has loaded.
            raise click.NoSuchCommand(error.command_name, None, _MODULES, ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(12), each.get_short_help_str(64))
                        for name, each in commands
                        if each
                    ]
                )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_hook = next(filter(_MODULES.__contains__, args), None) == "hook"
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            # Agents read a hook's exit code 2 as an order to block the user's prompt.
            if is_hook:
                error.show()
                ctx.exit(0)
            raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except (MnemoError, OSError) as error:
            if is_closed_pipe(error):
                raise
            fail(describe(error))
        except Exception as error:
            log = (ctx.obj or Paths.locate()).log
            error_log.record(log, f"mnemo {ctx.invoked_subcommand or ''}".strip(), error)
            fail(f"{describe(error)} (details in {log})")


_PATH = click.Path(path_type=Path, readable=False)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="mnemo %(version)s")
@click.option("--home", type=_PATH, help="The data folder (or set MNEMO_HOME).")
@click.option("--config", type=_PATH, help="The settings file (or set MNEMO_CONFIG).")
@click.option("--model-cache", type=_PATH, help="Where models are kept (or set HF_HUB_CACHE).")
@click.pass_context
def root(
    ctx: click.Context, home: Path | None, config: Path | None, model_cache: Path | None
) -> None:
    """One local memory for all of your coding agents. With no command, opens the app.

    \b
    Examples:
      mnemo install                       connect the agents on this machine
      mnemo add "Use pnpm, never npm"
      mnemo search "add a dependency"
    """
    ctx.obj = Paths.locate(home, config, model_cache)
    if ctx.invoked_subcommand is None:
        from mnemo_tui.cli.app import open_app

        ctx.invoke(open_app)


@root.result_callback()
@click.pass_context
def _keep_up(ctx: click.Context, /, *_: object, **__: object) -> None:
    """Do the chores that are due after a command that writes.

    Someone who only uses commands has no server to make the day's backup.
    """
    if ctx.invoked_subcommand in _WRITERS and ctx.obj.database.exists():
        from mnemo_tui.services.context import Mnemo
        from mnemo_tui.services.maintenance import chores

        with closing(Mnemo.open(ctx.obj)) as mnemo:
            chores.run_due(mnemo)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        root(prog_name="mnemo", complete_var="_MNEMO_COMPLETE")
    except OSError as error:  # Click knows a closed pipe only by the error that POSIX gives.
        if not is_closed_pipe(error):
            raise
        # What is still buffered would fail once more as Python ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
