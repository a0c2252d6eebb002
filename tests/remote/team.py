"""Two machines of one user, and a teammate, around a remote and a repository with a block."""

import subprocess

from mnemo_tui.core.filesync.document import parse_block
from mnemo_tui.core.model.actor import Actor
from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import filesync, settings
from mnemo_tui.services.memories import admission, queries
from tests.filesync.support import CommittedFile
from tests.support import git

HANDWRITTEN = "# Notes\n\nRead these first.\n"


class Member(CommittedFile):
    """A store, with its own clone of the project."""

    def __init__(self, machine, folder, origin, budget):
        git(folder.parent, "clone", origin, folder)
        super().__init__(machine.mnemo.at(folder), folder / "CLAUDE.md")
        self.machine = machine
        self.mnemo.db.run("PRAGMA synchronous = OFF")
        settings.change(self.mnemo, "sync.block_chars", str(budget))
        filesync.link_file(self.mnemo, self.path, protocol=False)

    def share(self, text, **fields):
        self.machine.clock.advance(seconds=1)
        draft = Draft(text=text, scope="project", privacy=Privacy.SHARED, **fields)
        return admission.store(self.mnemo, draft).memory

    @property
    def agent(self):
        return self.mnemo.acting_as(Actor("agent", "claude"))

    def memories(self):
        return queries.find(self.mnemo, Selection(statuses=None))

    def push(self):
        self.sync()
        self.pull()
        self.git("push", "origin", "main")

    def pull(self):
        """A conflict is settled as people do in haste: by taking the other side's version."""
        if not self.is_clean:
            self.commit()
        try:
            self.git("pull", "--no-rebase", "--no-edit", "origin", "main")
        except subprocess.CalledProcessError:
            self.git("merge", "--abort")
            self.git("reset", "--hard", "origin/main")
        return self.sync()

    @property
    def document(self):
        return parse_block(self.text)


class Team:
    def __init__(self, hub, budgets=(8000, 8000, 8000)):
        self.origin, seed = hub.folder / "api.git", hub.folder / "seed"
        git(hub.folder, "init", "--template=", "--initial-branch", "main", seed)
        (seed / "CLAUDE.md").write_text(HANDWRITTEN, encoding="utf-8")
        CommittedFile(None, seed / "CLAUDE.md").commit()
        git(hub.folder, "clone", "--bare", "--template=", seed, self.origin)
        self.members = []
        for name, budget in zip(("laptop", "desktop", "teammate"), budgets, strict=True):
            machine = hub.machine(name, connect=name != "teammate")
            (hub.folder / f"{name}-code").mkdir()
            self.members.append(
                Member(machine, hub.folder / f"{name}-code" / "api", self.origin, budget)
            )
            self.members[-1].push()
        self.laptop, self.desktop, self.teammate = self.members
