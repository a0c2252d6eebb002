"""Several stores around one local bare repository."""

import shutil
import subprocess
from contextlib import contextmanager

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.remote.privacy import origin_of
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import forget, remote
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing, history, queries
from tests.support import Clock, add_memory, git


def every_object(repository):
    """All that a repository holds, in history or unreferenced."""
    if not repository.exists():
        return ""
    command = ["git", f"--git-dir={repository}", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


class Hub:
    def __init__(self, folder, branch="trunk"):
        self.folder = folder
        self.path = folder / "hub.git"
        self.machines = []
        git(folder, "init", "--bare", "--template=", "--initial-branch", branch, self.path)

    def machine(self, name, *, copy_of=None, connect=True):
        if copy_of:
            copy_of.mnemo.close()
            shutil.copytree(copy_of.home, self.folder / name)
        machine = Machine(self.folder / name)
        self.machines.append(machine)
        if connect and not copy_of:
            remote.add(machine.mnemo, str(self.path))
        return machine

    def paths(self):
        return git(self.path, "ls-tree", "-r", "--name-only", "HEAD").splitlines()

    def current_text(self):
        return git(self.path, "grep", "-h", "", "HEAD")

    def history_text(self):
        return every_object(self.path)

    def head(self):
        return git(self.path, "rev-parse", "HEAD")

    @contextmanager
    def by_hand(self):
        """A work tree whose changes are pushed afterwards."""
        tree = self.folder / "by-hand"
        shutil.rmtree(tree, ignore_errors=True)
        git(self.folder, "clone", self.path, tree)
        yield tree
        git(tree, "add", "--all")
        git(tree, "commit", "--message", "By hand")
        git(tree, "push", "origin", "HEAD")

    def close(self):
        for machine in self.machines:
            machine.mnemo.close()


class Machine:
    def __init__(self, home):
        self.home = home
        self.clock = Clock()
        self.mnemo = Mnemo.open(Paths.locate(home), cwd=home.parent, clock=self.clock)

    def add(self, text, **fields):
        return add_memory(self.mnemo, Draft(text=text, **fields))

    def all(self):
        return queries.find(self.mnemo, Selection(statuses=None))

    def texts(self):
        return sorted(memory.text for memory in self.all())

    def only(self):
        (memory,) = self.all()
        return memory

    def edit(self, **edits):
        return editing.edit(self.mnemo, self.only().id, **edits)

    def forget(self, memory):
        return forget.forget(self.mnemo, [memory.id], confirm=True)

    def past_texts(self):
        return {each.state.text for each in history.of_memory(self.mnemo, self.only().id)}

    def shared(self):
        travelling = (m for m in self.all() if m.privacy.may_leave)
        return {m.uuid: (m.revision, m.state, origin_of(m)) for m in travelling}

    def conflicts(self):
        return sorted((c.memory.text, c.other_text) for c in remote.open_conflicts(self.mnemo))

    def sync(self):
        return remote.sync(self.mnemo)

    def local_objects(self):
        return every_object(self.home / "remote.git")


def sync(*machines):
    for machine in machines:
        assert machine.sync().problems == ()
