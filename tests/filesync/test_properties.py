"""Random edits on both sides, with passes that may be killed at any step."""

import itertools
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.document import parse_block
from mnemo_tui.core.filesync.link import FileState, Resolution
from mnemo_tui.core.model.choices import Category, Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.files.paths import Paths
from mnemo_tui.services import filesync
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.memories import editing, queries
from mnemo_tui.store.database import Database
from tests.filesync.support import LinkedFile, active, every_text
from tests.support import Clock, add_memory

OWN = "# Mine\r\nNo final newline"
FILE_STEPS = ("type", "reword", "move", "remove")
STORE_STEPS = ("add", "edit", "archive", "hide")
EDITS = st.lists(
    st.tuples(st.sampled_from(FILE_STEPS + STORE_STEPS), st.integers(0, 9)), max_size=5
)
ROUNDS = st.lists(EDITS, min_size=1, max_size=4)


class Killed(BaseException):
    """Nothing in the product catches this, as nothing catches a kill."""


@contextmanager
def killed_at(step):
    """Die just before the given commit or rename."""
    steps, run, rename = itertools.count(), Database.run, Path.replace

    def maybe_die():
        if next(steps) == step:
            raise Killed

    def run_or_die(db, sql, parameters=()):
        if sql == "COMMIT":
            maybe_die()
        return run(db, sql, parameters)

    def rename_or_die(path, target):
        maybe_die()
        return rename(path, target)

    with (
        patch.object(Database, "run", run_or_die),
        patch.object(Path, "replace", rename_or_die),
        suppress(Killed),
    ):
        yield


class World:
    """A store and a file, with room in the block for about seven memories."""

    def __init__(self, folder):
        paths = Paths.locate(folder)
        paths.config.write_text("[sync]\nblock_chars = 400\n")
        self.clock = Clock()
        self.mnemo = Mnemo.open(paths, cwd=folder, clock=self.clock)
        self.mnemo.db.run("PRAGMA synchronous = OFF")
        self.file = LinkedFile(self.mnemo, folder / "CLAUDE.md")
        self.file.write(OWN)
        self.words = (f"w{number}" for number in itertools.count())
        self.seen = set()
        for _ in range(6):
            self.add(None)

    def link(self):
        filesync.link_file(self.mnemo, self.file.path, user_level=True, protocol=False)

    def play(self, edits):
        for step, choice in edits:
            self.clock.advance(minutes=1)
            if step in FILE_STEPS:
                self.edit_file(step, choice)
            else:
                known = queries.find(self.mnemo, Selection(statuses=None))
                getattr(self, step)(known[choice % len(known)])

    def sync(self):
        self.seen |= set(self.file.bullets)
        if self.file.sync().state is FileState.HELD:
            filesync.release(self.mnemo, self.file.path)

    def outcome(self):
        return self.file.text, active(self.mnemo), self.file.sync().conflicts

    def edit_file(self, step, choice):
        document = parse_block(self.file.text, "\r\n")
        if step == "type" or not document.bullets:
            edited = document.with_bullets({}, [Version(self.sentence(), Category.CASE)])
        else:
            place = choice % len(document.bullets)
            old = document.bullets[place]
            reworded = Version(self.reworded(old.text), old.category)
            new = {"reword": reworded, "move": Version(old.text, Category.EVENT), "remove": None}
            edited = document.with_bullets({place: new[step]})
        self.file.write(edited.render())

    def add(self, _):
        add_memory(self.mnemo, Draft(text=self.sentence(), scope="global"))

    def edit(self, memory):
        editing.edit(self.mnemo, memory.id, text=self.reworded(memory.text))

    def archive(self, memory):
        editing.archive(self.mnemo, [memory.id])

    def hide(self, memory):
        editing.edit(self.mnemo, memory.id, privacy=Privacy.PRIVATE)

    def sentence(self):
        return "{} {}\n{} {} {}".format(*self.words_for(5))

    def reworded(self, text):
        return f"{text.rpartition(' ')[0]} {next(self.words)}"

    def words_for(self, count):
        return itertools.islice(self.words, count)


@pytest.fixture
def new_world(tmp_path_factory):
    @contextmanager
    def make():
        world = World(tmp_path_factory.mktemp("world"))
        try:
            yield world
        finally:
            world.mnemo.close()

    return make


@settings(max_examples=30)
@given(rounds=ROUNDS)
def test_a_second_pass_writes_nothing(new_world, rounds):
    with new_world() as world:
        world.link()
        for edits in rounds:
            world.play(edits)
            world.sync()
            before = (world.file.path.stat().st_mtime_ns, world.mnemo.db.commit_mark())
            assert world.file.sync().state in (FileState.SYNCED, FileState.CONFLICT)
            assert (world.file.path.stat().st_mtime_ns, world.mnemo.db.commit_mark()) == before


@settings(max_examples=30)
@given(rounds=ROUNDS, resolution=st.sampled_from(Resolution))
def test_every_text_once_seen_is_recoverable(new_world, rounds, resolution):
    with new_world() as world:
        world.link()
        for edits in rounds:
            world.play(edits)
            world.sync()
            while conflicts := world.file.sync().conflicts:
                filesync.resolve(
                    world.mnemo, world.file.path, conflicts[0], resolution, world.sentence()
                )
        filesync.unlink_file(world.mnemo, world.file.path)
        assert world.seen <= every_text(world.mnemo)
        assert world.file.text == OWN


@settings(max_examples=40)
@given(edits=EDITS, step=st.integers(0, 4))
def test_a_kill_at_any_step_converges(new_world, edits, step):
    with new_world() as calm, new_world() as crashing:
        for world in (calm, crashing):
            world.link()
            world.play(edits)
        with killed_at(step):
            crashing.sync()
        for world in (calm, crashing):
            world.sync()
        assert crashing.outcome() == calm.outcome()


@pytest.mark.parametrize("step", range(6))
def test_a_kill_while_linking_or_unlinking_still_gives_back_the_file(new_world, step):
    with new_world() as world:
        with killed_at(step):
            world.link()
        world.link()
        assert sorted(world.file.bullets) == active(world.mnemo)
        with killed_at(step):
            filesync.unlink_file(world.mnemo, world.file.path)
        if filesync.is_linked(world.mnemo, world.file.path):
            filesync.unlink_file(world.mnemo, world.file.path)
        assert world.file.text == OWN
        assert len(active(world.mnemo)) == 6
