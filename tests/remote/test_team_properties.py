"""Two machines of one user and a teammate do ordinary things in a random order."""

import itertools
import random
import re

import pytest

from mnemo_tui.core.filesync.link import FileState, Resolution
from mnemo_tui.core.filesync.wording import fingerprint
from mnemo_tui.core.model.choices import Privacy, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.services import backup, filesync, forget
from mnemo_tui.services.memories import admission, editing, history
from tests.remote.team import Team
from tests.support import seeds

STEPS = [
    *("type", "reword", "edit", "remove", "correct", "supersede", "forget", "hide", "discard"),
    *("type", "reword", "restore", "approve", "approve", "reformat", "reformat", "save", "save"),
    *("add", "exchange", "pull", "push") * 4,
]
SHAPES = ("{} lives in __init__.py v0", "{} matches src/**/*.ts v0", "{} 依赖 @types/node v0")


def fact_of(text):
    """Each text starts with a word that names its fact, and keeps it through every rewording."""
    return re.match(r"[a-z]+", text)[0]


class Story:
    """Each step is followed by a sync of the member's file, as with a watcher."""

    def __init__(self, hub, seed):
        self.random = random.Random(seed)
        self.team = Team(hub, budgets=self.random.choices((380, 480, 700), k=3))
        self.hub, self.log = hub, []
        self.words = map("".join, itertools.product("bdfgkmpz", "aeiou", "bdfgkmpz", ["ix"]))
        self.spellings, self.removed = set(), set()
        self.copies, self.backups = {}, {}
        self.known = {member: set() for member in self.team.members}
        self.erased = {member: set() for member in self.team.members}

    def begin(self):
        for name in ("add", "add", "add", "add", "push"):
            self.step(name, self.team.laptop)
        for member in self.team.members:
            self.step("pull", member)
            self.copies[member] = member.text
            self.backups[member] = backup.create(member.mnemo).path

    def play(self, steps):
        for name in self.random.choices(STEPS, k=steps):
            self.step(name, self.random.choice(self.team.members))

    def finish(self):
        laptop, desktop, _ = self.team.members
        for member in self.team.members * 2:
            filesync.release(member.mnemo, member.path, Resolution.STORE)
            self.step("push", member)
        for member in (laptop, desktop) * 2:
            self.step("exchange", member)
        remote = self.hub.current_text()
        for text in self.erased[laptop] | self.erased[desktop]:
            assert f'"{text}"' not in remote, "\n".join(self.log)

    def step(self, name, member):
        for each in self.team.members:
            each.machine.clock.advance(minutes=2)
        self.log.append(f"{member.machine.home.name} {name}")
        getattr(self, name)(member)
        while (report := member.sync()).conflicts:
            filesync.resolve(member.mnemo, member.path, report.conflicts[0], Resolution.BOTH)
        if report.state is FileState.HELD:
            report = filesync.release(member.mnemo, member.path)
        self.check(member, report)

    def check(self, member, report):
        story, memories = "\n".join(self.log), member.memories()
        assert report.state is not FileState.PENDING, story
        in_use = {fact_of(each.text) for each in memories if each.status is Status.ACTIVE}
        self.known[member] |= {fact_of(each.text) for each in memories}
        assert not self.known[member] - self.removed - in_use, story

        meant = set(map(fingerprint, self.spellings))
        assert not [each.text for each in memories if fingerprint(each.text) not in meant], story
        assert not [each.text for each in memories if was_only_reformatted(member, each)], story

        shared = {each.text for each in memories if each.privacy.may_leave}
        assert not shared & self.erased[member], story
        if report.state is FileState.SYNCED:
            assert not set(member.bullets) & self.erased[member], story
        if report.state is not FileState.BEHIND:
            assert not re.search(r"\s@", member.text), story

    def add(self, member):
        member.share(self.new_text())

    def type(self, member):
        member.type(self.new_text())

    def reword(self, member):
        if bullet := self.some_bullet(member):
            old = min(each for each in self.spellings if fact_of(each) == fact_of(bullet[2:]))
            member.change(bullet, re.sub(r"v\d+$", self.reworded(old).split()[-1], bullet))

    def edit(self, member):
        if memory := self.some_memory(member):
            editing.edit(member.mnemo, memory.id, text=self.reworded(memory.text))

    def remove(self, member):
        if bullet := self.some_bullet(member):
            self.removing(bullet[2:])
            member.change(bullet, "")

    def correct(self, member):
        if memory := self.some_memory(member):
            admission.revise(member.agent, memory.id, text=self.reworded(memory.text))

    def supersede(self, member):
        if memory := self.some_memory(member):
            draft = Draft(text=self.reworded(memory.text))
            admission.store(member.agent, draft, replaces=memory.id)

    def approve(self, member):
        if memory := self.some_memory(member, reviewed=False):
            self.noted(editing.approve(member.mnemo, [memory.id])[0].text)

    def forget(self, member):
        if ids := self.to_erase(member):
            forget.forget(member.mnemo, ids, confirm=True)

    def hide(self, member):
        if ids := self.to_erase(member):
            editing.edit_all(member.mnemo, ids, "edit", privacy=Privacy.PRIVATE)

    def reformat(self, member):
        """What a formatter does that heeds no comments: it escapes, unescapes and wraps."""
        text = re.sub(r"(?m)^- (\w+) ", r"- \1\n  ", member.text.replace(" \\@", " @"))
        member.write(text.replace("/*.ts", "/\\*.ts"))

    def save(self, member):
        """An editor saves the copy that it read last time, with a line added, and reads again."""
        member.write(self.copies[member].replace("\n\n", f"\n\nMind {next(self.words)}.\n\n", 1))
        member.sync()
        self.copies[member] = member.text

    def restore(self, member):
        backup.restore(member.mnemo, self.backups[member])
        self.backups[member] = backup.create(member.mnemo).path
        self.known[member] = set()

    def discard(self, member):
        member.git("fetch")
        member.git("reset", "--hard", self.random.choice(("HEAD", "origin/main")))

    def push(self, member):
        member.push()

    def pull(self, member):
        member.pull()

    def exchange(self, member):
        if member is not self.team.teammate:
            assert member.machine.sync().problems == ()

    def new_text(self):
        fact = next(self.words)
        return self.noted(self.random.choice(SHAPES).format(f"{fact} {fact}s {fact}ed {fact}er"))

    def reworded(self, text):
        return self.noted(f"{text.rpartition(' ')[0]} v{len(self.spellings)}")

    def noted(self, text):
        self.spellings.add(text)
        self.log[-1] += f" {fact_of(text)} {text.split()[-1]}"
        return text

    def removing(self, text):
        self.removed.add(fact_of(text))
        self.log[-1] += f" {fact_of(text)}"

    def some_memory(self, member, **wanted):
        wanted = {"status": Status.ACTIVE, "privacy": Privacy.SHARED} | wanted
        found = [m for m in member.memories() if all(getattr(m, k) == wanted[k] for k in wanted)]
        return self.random.choice(found) if found else None

    def some_bullet(self, member):
        found = re.findall(r"(?m)^[-*] .*\n(?:  .*\n)*", member.text)
        return self.random.choice(found) if found else None

    def to_erase(self, member):
        """The ids of all the memories that state one fact."""
        if not (memory := self.some_memory(member)):
            return []
        self.removing(memory.text)
        doomed = [each for each in member.memories() if fact_of(each.text) == fact_of(memory.text)]
        self.erased[member] |= {each.text for each in doomed if each.reviewed}
        return [each.id for each in doomed]


def was_only_reformatted(member, memory):
    past = history.of_memory(member.mnemo, memory.id)
    texts = {each.uuid: each.state.text for each in past}
    synced = (each for each in past if each.action == "sync" and each.parent in texts)
    edits = ((texts[each.parent], each.state.text) for each in synced)
    return any(old != new and fingerprint(old) == fingerprint(new) for old, new in edits)


@pytest.mark.parametrize("seed", seeds("3"))
def test_nothing_leaves_use_unless_removed_and_nothing_erased_returns(hub, seed):
    story = Story(hub, seed)
    story.begin()
    story.play(40)
    story.finish()
