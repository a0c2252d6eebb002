"""What the commands share: the store, and their common options."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.model.choices import Category, Choice
from mnemo_tui.services.context import Mnemo

R = TypeVar("R")

PATH = click.Path(path_type=Path, readable=False)
"""Any path. The service says what is wrong with one that it cannot use."""
LIMIT = click.IntRange(1, 2**31)


def pass_mnemo(command: Callable[..., R]) -> Callable[..., R]:
    """Call the command with the store, opened for the user."""

    @wraps(command)
    def with_store(**options: Any) -> R:
        context = click.get_current_context()
        mnemo = Mnemo.open(context.obj)
        context.call_on_close(mnemo.close)
        return command(mnemo, **options)

    return with_store


class OneOf(click.ParamType[Choice]):
    """A member of one of our enumerations, or one of its aliases."""

    def __init__(self, choice: type[Choice]) -> None:
        self.choice = choice
        self.name = choice.__name__.lower()

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Choice:
        try:
            return self.choice.parse(value)
        except InvalidError as error:
            self.fail(str(error), param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(each.value) for each in self.choice if each.startswith(incomplete)]


def inherited(context: click.Context, option: click.Parameter, value: object) -> object:
    """Fall back on the group's value, so that an option counts on either side of a subcommand."""
    on_group = context.parent.params if context.parent else {}
    return value or on_group.get(option.name or "", value)


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=inherited, help="Print JSON."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")
category_option = click.option("--category", "-c", type=OneOf(Category), help=", ".join(Category))
scope_option = click.option(
    "--scope",
    "-s",
    callback=inherited,
    help="global, a project's name, or all. Default: this project and global.",
)
id_argument = click.argument("memory_id", metavar="ID", type=int)
ids_argument = click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
