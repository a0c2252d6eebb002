"""A scratch store that holds every imagined project, to search as the prompt hook does."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo, system_clock
from mnemo_tui.services.memories.gate import ChangeWriter
from training.examples import Row


@contextmanager
def holding(projects: Sequence[Row]) -> Iterator[Mnemo]:
    """Store the projects' memories, and give each project its `ids` by key."""
    with tempfile.TemporaryDirectory() as folder:
        home, now = Path(folder), system_clock()
        paths = Paths(home, home / "config.toml", Paths.locate().model_cache)
        with closing(Mnemo.open(paths, cwd=home, clock=lambda: now)) as mnemo:
            with ChangeWriter(mnemo, "import") as change:
                for project in projects:
                    project["ids"] = {
                        each["key"]: change.create(_draft(each)).id for each in project["memories"]
                    }
            embeddings.fill(mnemo)
            yield mnemo


def _draft(memory: Row) -> Draft:
    return Draft(text=memory["text"], category=Category(memory["category"]), scope=GLOBAL)
