from mnemo_tui.core.filesync.document import END, parse_block
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import filesync
from mnemo_tui.services.memories import history, queries
from tests.support import git

SECRET = "AKIA" + "J4QX7ZB2M9WKT5RD"

RULES = (
    "Use pnpm for JavaScript packages",
    "Write commit subjects in the imperative",
    "Deploys happen on Tuesdays",
    "周五发布前先清理缓存",
)


class LinkedFile:
    """A linked file, handled as its user would."""

    def __init__(self, mnemo, path):
        self.mnemo = mnemo
        self.path = path

    @property
    def text(self):
        return self.path.read_bytes().decode()

    @property
    def bullets(self):
        return [bullet.text for bullet in parse_block(self.text).bullets]

    def write(self, text):
        self.path.write_bytes(text.encode())

    def change(self, old, new):
        assert old in self.text
        self.write(self.text.replace(old, new, 1))

    def type(self, *texts):
        self.change(END, "".join(f"- {text}\n" for text in texts) + END)

    def remove(self, *texts):
        for text in texts:
            self.change(f"- {text}\n", "")

    def sync(self):
        [report] = filesync.sync(self.mnemo, [self.path])
        return report


class CommittedFile(LinkedFile):
    def git(self, *arguments):
        return git(self.path.parent, *arguments)

    def commit(self):
        self.git("add", self.path.name)
        self.git("commit", "--message", "Change the rules")

    @property
    def is_clean(self):
        return not self.git("--no-optional-locks", "status", "--porcelain")


def active(mnemo):
    return sorted(memory.text for memory in queries.find(mnemo, Selection()))


def every_text(mnemo):
    """All that the store holds, in any memory's history."""
    return {
        revision.state.text
        for memory_id in queries.ids(mnemo, Selection(statuses=None))
        for revision in history.of_memory(mnemo, memory_id)
    }


def on_disk(mnemo):
    """The database with its log. Copied first: closing it here would drop SQLite's locks."""
    copy = mnemo.paths.home / "copy.db"
    mnemo.db.copy_to(copy)
    return copy.read_bytes()
