"""A bare copy of a remote's newest commit. It has no work tree to scan and can be thrown away."""

import shutil
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from mnemo_tui.files.git.process import GitError, run_git
from mnemo_tui.files.paths import make_private_folder

_HEADS = "refs/heads/"
_FETCHED = "refs/mnemo/fetched"
_WRITTEN = "refs/mnemo/written"
_SECONDS_TO_ANSWER = 30
_SHA256_LENGTH = 64


class Tip(NamedTuple):
    branch: str
    commit: str | None
    """None while the remote is empty."""


class Blob(NamedTuple):
    id: str
    size: int


@dataclass(frozen=True)
class Clone:
    folder: Path
    url: str
    may_prompt: bool = False

    def find_tip(self) -> Tip:
        """Ask the remote for its default branch."""
        command = ["ls-remote", "--symref", "--", self.url, "HEAD", f"{_HEADS}*"]
        answer = run_git(command, may_prompt=self.may_prompt, seconds=_SECONDS_TO_ANSWER)
        pairs = [line.split("\t", 1) for line in answer.decode(errors="replace").splitlines()]
        heads = {name.removeprefix(_HEADS): value for value, name in pairs if name != "HEAD"}
        if not heads:
            return Tip(self._unborn_branch(), None)
        default = [value.removeprefix(f"ref: {_HEADS}") for value, name in pairs if name == "HEAD"]
        branch = next(each for each in (*default, "main", "master", *heads) if each in heads)
        return Tip(branch, heads[branch])

    def fetch(self, tip: Tip) -> Tip:
        """Get the branch's newest commit, which may be newer than `tip`, and none before it."""
        if not self.folder.exists():
            hashing = ["--object-format=sha256"] * (len(tip.commit or "") == _SHA256_LENGTH)
            make_private_folder(self.folder)
            self._git("init", "--quiet", "--bare", "--template=", *hashing)
        if tip.commit is None or self._resolve(_FETCHED) == tip.commit:
            return tip
        self._fetch(f"+{_HEADS}{tip.branch}:{_FETCHED}")
        return Tip(tip.branch, self._resolve(_FETCHED))

    def changes(self, old: str, new: str, folder: str) -> dict[str, str] | None:
        """Git's letter for each path that differs, or None if the old commit is not to be had."""
        try:
            if not self._resolve(f"{old}^{{commit}}"):
                self._fetch(old)
        except GitError:
            return None
        listing = self._git("diff-tree", "-r", "-z", "--name-status", old, new, "--", folder)
        parts = listing.decode(errors="replace").split("\0")
        return dict(zip(parts[1::2], parts[::2], strict=False))

    def files(self, commit: str, paths: Iterable[str] = ()) -> dict[str, Blob]:
        """The files at or under these paths; with none, all of them."""
        listing = self._git("ls-tree", "-r", "-l", "-z", commit, "--", *paths)
        found = {}
        for line in filter(None, listing.decode(errors="replace").split("\0")):
            description, path = line.split("\t", 1)
            _, kind, blob, size = description.split()
            if kind == "blob":
                if not size.isdigit():
                    raise GitError(f"the local copy lacks {path}")
                found[path] = Blob(blob, int(size))
        return found

    def read(self, blobs: Sequence[Blob]) -> list[bytes]:
        if not blobs:
            return []
        wanted = "".join(f"{blob.id}\n" for blob in blobs).encode()
        stream, contents = BytesIO(self._git("cat-file", "--batch", given=wanted)), []
        for blob in blobs:
            if stream.readline().split()[1:2] != [b"blob"]:
                raise GitError(f"the local copy lacks {blob.id}")
            contents.append(stream.read(blob.size + 1)[:-1])
        return contents

    def commit(
        self, parent: str | None, files: Mapping[str, bytes | None], message: str, at: datetime
    ) -> str:
        """Write files, and delete those given as None. Paths must need no quoting."""
        script = [_commit_header(message, at), f"from {parent}\n".encode() if parent else b""]
        for path, data in files.items():
            line = f"D {path}\n" if data is None else f"M 644 inline {path}\ndata {len(data)}\n"
            script += [line.encode(), data or b""]
        return self._import(b"".join(script))

    def commit_afresh(self, commit: str, message: str, at: datetime) -> str:
        """The same files as a commit, with no history."""
        tree = self._resolve(f"{commit}^{{tree}}")
        return self._import(_commit_header(message, at) + f'M 040000 {tree} ""\n'.encode())

    def push(self, commit: str, over: Tip) -> None:
        """Move the branch to the commit, provided that nobody has moved it since `over`."""
        branch = _HEADS + over.branch
        lease = f"--force-with-lease={branch}:{over.commit or ''}"
        self._git("push", "--quiet", "--no-signed", lease, "--", self.url, f"{commit}:{branch}")
        self._git("update-ref", _FETCHED, commit)

    def keep_only(self, commit: str) -> None:
        """Erase every object that is not part of this commit's files."""
        (self.folder / "shallow").write_bytes(f"{commit}\n".encode())
        self._git("update-ref", "-d", _WRITTEN)
        self._git("repack", "-a", "-d", "-q", "-n", "--no-write-bitmap-index", "--window=0")
        self._git("prune")

    def tidy(self) -> None:
        self._git("gc", "--auto", "--quiet", "--prune=now")

    def discard(self) -> None:
        if self.folder.exists():
            # Git's objects are read-only, which stops Windows from deleting them.
            for each in self.folder.glob("objects/*/*"):
                with suppress(OSError):
                    each.chmod(stat.S_IRWXU)
            shutil.rmtree(self.folder)

    def _unborn_branch(self) -> str:
        """Find the branch that an empty repository expects, which only a clone is told."""
        self.discard()
        make_private_folder(self.folder)
        options = ["--quiet", "--bare", "--no-local", "--template=", "--", self.url]
        run_git(
            ["-c", "init.defaultBranch=main", "clone", *options, str(self.folder)],
            may_prompt=self.may_prompt,
        )
        return self._git("symbolic-ref", "HEAD").decode().strip().removeprefix(_HEADS)

    def _fetch(self, wanted: str) -> None:
        self._git("fetch", "--quiet", "--no-tags", "--depth=1", "--", self.url, wanted)

    def _import(self, script: bytes) -> str:
        ending = b"\nget-mark :1\ndone\n"
        answer = self._git("fast-import", "--quiet", "--force", "--done", given=script + ending)
        return answer.decode().strip()

    def _resolve(self, name: str) -> str | None:
        try:
            return self._git("rev-parse", "--verify", "--quiet", name).decode().strip()
        except GitError:
            return None

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        command = [f"--git-dir={self.folder}", "-c", "core.logAllRefUpdates=false", *arguments]
        return run_git(command, given=given, may_prompt=self.may_prompt)


def _commit_header(message: str, at: datetime) -> bytes:
    # The user's name and their machine's stay out of the remote.
    committer = f"mnemo <mnemo@localhost> {int(at.timestamp())} +0000"
    return (
        f"commit {_WRITTEN}\nmark :1\ncommitter {committer}\n"
        f"data {len(message.encode())}\n{message}\n"
    ).encode()
