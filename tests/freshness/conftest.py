import pytest

from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services.memories import admission, queries
from mnemo_tui.services.memories.labels import Labels
from tests.support import git

FILES = {
    "src/sync.rs": "fn retry_upload() {}\nstruct UploadQueue;\n// once_used is gone\n",
    "src/main.rs": 'fn main() { env("SHOP_HOME"); }\n// Built with GitHub Actions\n',
    "db/migrations/001.sql": "CREATE TABLE orders (id);\n",
    "db/migrations/002.sql": "CREATE TABLE refunds (id);\n",
    "pyproject.toml": '[project]\nname = "x"\ndependencies = ["ruff==0.17.0", "uv", "rich"]\n',
    "CHANGELOG.md": "Added retry_upload and old_name.\n",
    ".gitignore": "dist/\n",
}


class Repository:
    def __init__(self, mnemo, root):
        self.root, self._store = root, mnemo

    @property
    def mnemo(self):
        """A new handle each time, as each command has."""
        return self._store.at(self.root)

    def at(self, folder):
        return Repository(self._store, self.root / folder)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self, files=()):
        self.write(dict(files))
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")
        return self.git("rev-parse", "--short", "HEAD")

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)

    def add(self, text, **fields):
        return admission.store(self.mnemo, Draft(text=text, **fields)).memory

    def outdated(self, memory):
        mnemo = self.mnemo
        return Labels(mnemo).of(queries.get(mnemo, memory.id)).outdated


@pytest.fixture
def shop(mnemo, make_repo):
    repository = Repository(mnemo, make_repo("shop"))
    repository.commit(FILES)
    return repository
