"""What an empty store shows: the steps that get it going."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from mnemo_tui.files.paths import short_path
from mnemo_tui.tui.jobs import coalesced, job
from mnemo_tui.tui.shell import Part, Shell, ViewWanted
from mnemo_tui.tui.text import fit, key_hint, line, literal, muted
from mnemo_tui.tui.widgets.page import BLANK, Page
from mnemo_tui.tui.widgets.rows import Rows

_TITLE_WIDTH = 25


@dataclass(frozen=True)
class _Step:
    title: str
    note: str
    take: Callable[[Shell], Awaitable[None]]
    is_done: bool = False


class Welcome(Vertical, Part):
    def __init__(self) -> None:
        super().__init__()
        self.steps: Rows[_Step] = Rows(_draw, key=lambda step: step.title, id="steps")

    def compose(self) -> ComposeResult:
        greeting = Page(
            [
                line("Welcome to mnemo", "bold $accent"),
                BLANK,
                literal("One memory for all of your coding agents, which you can see and correct."),
                BLANK,
                muted("No memories yet. What your agents learn appears here as they work."),
                key_hint(self.app.keymap.label("add"), "adds one of your own"),
            ],
            classes="greeting",
        )
        greeting.can_focus = False
        self.steps.set_titles("What to do next")
        yield greeting
        yield self.steps

    @coalesced
    async def reload(self) -> None:
        # Slow to load, and only an empty store needs them.
        from mnemo_tui.services import embeddings, install
        from mnemo_tui.services.transfer import discovery
        from mnemo_tui.tui.flows import agents, importing, store

        present = [each for each in await self.services.call(install.states) if each.present]
        found = await self.services.call(discovery.discover)
        model = await self.services.call(embeddings.status)
        self.steps.show(
            [
                _Step(
                    "Connect your agents",
                    ", ".join(each.title for each in present) or "none found here",
                    agents.connect if present else _show_agents,
                    bool(present) and all(each.is_connected for each in present),
                ),
                *(
                    _Step(
                        f"Import {each.path.name}",
                        f"{each.description}, {short_path(each.path)}",
                        partial(importing.import_path, path=each.path),
                    )
                    for each in found
                ),
                _Step("Import a file", "notes or an export", importing.import_typed),
                _Step(
                    "Fetch the search model",
                    "ready" if model.ready else "to search by meaning",
                    store.download_model,
                    model.ready,
                ),
            ]
        )

    @job
    async def do_begin(self) -> None:
        if step := self.steps.current:
            await step.take(self.app)
            self.reload()


async def _show_agents(app: Shell) -> None:
    app.post_message(ViewWanted("agents"))


def _draw(step: _Step, width: int) -> Content:
    mark = line("✓ ", "$success") if step.is_done else line("○ ", "$accent")
    return fit(fit(mark + line(step.title), _TITLE_WIDTH) + " " + line(step.note, "$muted"), width)
