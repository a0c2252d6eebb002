"""Commands that read memories: list, show."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import wraps

import click

from mnemo_tui.cli.options import (
    LIMIT,
    OneOf,
    category_option,
    id_argument,
    json_option,
    pass_mnemo,
    scope_option,
)
from mnemo_tui.cli.output import memory_row, say, show, show_json, show_table
from mnemo_tui.core.display import counted
from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.core.model.source import Label
from mnemo_tui.core.serialize import plain
from mnemo_tui.core.times import age, stamp
from mnemo_tui.services import access, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.freshness import arrivals
from mnemo_tui.services.memories import queries
from mnemo_tui.services.memories.labels import Labels
from mnemo_tui.services.transfer.following import changes


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that choose memories, as a selection, an order and a limit."""

    @category_option
    @scope_option
    @click.option(
        "--status",
        type=click.Choice([*map(str, Status), "all"], case_sensitive=False),
        default="active",
        metavar="STATUS",
        help=f"{', '.join(Status)} or all. Default: active.",
    )
    @click.option("--tag", "-t", help="Only memories with this tag.")
    @click.option("--author", help="user, agent, file, or one such as agent:codex.")
    @click.option("--sort", type=OneOf(Order), default="id", help=", ".join(Order))
    @click.option("--limit", "-n", type=LIMIT, metavar="N", help="Default: no limit.")
    @wraps(command)
    def with_selection(
        mnemo: Mnemo,
        category: Category | None,
        scope: str | None,
        status: str,
        tag: str | None,
        author: str | None,
        sort: Order,
        limit: int | None,
        **others: object,
    ) -> None:
        selection = Selection(
            scopes=access.scopes_to_read(mnemo, scope),
            statuses=None if status == "all" else (Status(status),),
            categories=(category,) if category else None,
            tag=tag,
            author=author,
        )
        command(mnemo, selection, sort, limit or -1, **others)

    return with_selection


@click.command("list")
@pass_mnemo
@filter_options
@json_option
def list_command(
    mnemo: Mnemo, selection: Selection, order: Order, limit: int, as_json: bool
) -> None:
    """List memories.

    \b
    Examples:
      mnemo list --category workflow
      mnemo list --scope all --status all --json
    """
    changes.catch_up(mnemo)
    arrivals.anchor_if_any(mnemo)
    found, now = queries.find(mnemo, selection, order, limit), mnemo.now()
    if notice := projects.notice(mnemo):
        say(notice)
    if as_json:
        show_json(found)
    elif found:
        show_table(memory_row(memory, now) for memory in found)
    elif others := queries.count(mnemo, Selection(statuses=None)):
        say(f"None match. `mnemo list --scope all --status all` shows {counted(others)}.")
    else:
        say("No memories yet. `mnemo add` stores one, and `mnemo install` lets your agents do so.")


@click.command("show")
@id_argument
@json_option
@pass_mnemo
def show_command(mnemo: Mnemo, memory_id: int, as_json: bool) -> None:
    """Show one memory in full.

    \b
    Example:
      mnemo show 12
    """
    arrivals.anchor_if_any(mnemo)
    memory = queries.get(mnemo, memory_id)
    label = Labels(mnemo).of(memory)
    if as_json:
        show_json(plain(memory) | ({"outdated": label.outdated} if label.outdated else {}))
        return
    show(memory.statement + "\n")
    show_table(fact for fact in _facts(mnemo, memory, label) if fact[1])


def _facts(mnemo: Mnemo, memory: Memory, label: Label) -> Iterator[tuple[str, object]]:
    def when(moment: datetime | None) -> str:
        if moment is None:
            return "never"
        return f"{stamp(moment)} ({age(moment, mnemo.now())})"

    def linked(uuid: str | None) -> str | None:
        other = queries.by_uuid(mnemo, uuid) if uuid else None
        return f"memory {other.id}" if other else None

    yield "id", memory.id
    yield "summary", memory.summary
    yield "category", memory.category
    yield "scope", memory.scope
    yield "only in", memory.only_folder
    yield "source", memory.source.describe()
    yield "said", memory.source.sentence
    yield from ((anchor.kind, anchor.value) for anchor in memory.anchors)
    yield "freshness", label.describe_freshness(memory.anchors)
    yield "status", f"{memory.status}, pinned" if memory.pinned else memory.status
    yield "replaced by", linked(memory.successor)
    yield "derived from", linked(memory.derived_from)
    yield "privacy", memory.privacy
    yield "expires", memory.expires_at and stamp(memory.expires_at)
    yield "tags", ", ".join(memory.tags)
    yield "author", memory.author if memory.reviewed else f"{memory.author}, unreviewed"
    yield "trust", f"{memory.trust:.2f}"
    yield "importance", f"{memory.importance:.2f}, {memory.tier} tier"
    yield "created", when(memory.created_at)
    yield "updated", when(memory.updated_at)
    yield "verified", when(memory.verified_at)
    yield "last used", f"{when(memory.last_accessed_at)}, {counted(memory.access_count, 'use')}"
