"""The files in a remote. Other versions read them, so docs/machines.md is a promise."""

import hashlib
import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from mnemo_tui.core.errors import InvalidError, RefusedError
from mnemo_tui.core.model.checkpoint import Checkpoint, check_checkpoint
from mnemo_tui.core.model.draft import Origin
from mnemo_tui.core.model.limits import PATH_TAG, check_state
from mnemo_tui.core.model.project import Project, check_name
from mnemo_tui.core.model.revision import Revision
from mnemo_tui.core.remote.privacy import ORIGIN_FIELDS, Item, ItemKind, without_paths
from mnemo_tui.core.safety.secrets import refuse_secrets
from mnemo_tui.core.serialize import plain
from mnemo_tui.formats import native
from mnemo_tui.formats.fields import UUID_PATTERN, Fields, present
from mnemo_tui.formats.memory_fields import source_from

VERSION = 1
ROOT = "mnemo-data"
VERSION_PATH = f"{ROOT}/layout.json"
MAX_BYTES = 3_000_000
"""Above the largest checkpoint that the gate lets in."""

_PATH = re.compile(
    rf"{ROOT}/(memories|checkpoints)/([0-9a-f]{{2}})/(?=\2)({UUID_PATTERN})"
    rf"(?:\.({UUID_PATTERN}))?\.(json|withdrawn|forgotten)"
)


class Role(StrEnum):
    """A file's extension. The two markers are empty: their names say everything."""

    CONTENT = "json"
    WITHDRAWN = "withdrawn"
    FORGOTTEN = "forgotten"


class Name(NamedTuple):
    item: Item
    role: Role
    revision: str = ""

    @property
    def path(self) -> str:
        parts = filter(None, (self.item.uuid, self.revision, self.role))
        return f"{folder_of(self.item)}/{'.'.join(parts)}"


@dataclass(frozen=True)
class SharedProject:
    uuid: str
    project: Project


@dataclass(frozen=True)
class RevisionFile:
    revision: Revision
    origin: Origin
    project: SharedProject | None


@dataclass(frozen=True)
class CheckpointFile:
    checkpoint: Checkpoint
    project: SharedProject | None


def folder_of(item: Item) -> str:
    return f"{ROOT}/{item.kind}/{item.uuid[:2]}"


def parse_path(path: str) -> Name | None:
    """Read a path as a name of ours, or give None.

    Files that are not ours are never read or changed.
    """
    found = _PATH.fullmatch(path)
    return (
        Name(Item(ItemKind(found[1]), found[3]), Role(found[5]), found[4] or "") if found else None
    )


def version_file() -> bytes:
    return _encode({"format": "mnemo", "version": VERSION})


def check_version(data: bytes) -> None:
    try:
        version = _decode(data).get("version")
    except InvalidError:
        version = None
    if type(version) is not int or version < 1:
        raise InvalidError(
            f"the remote's {VERSION_PATH} is damaged, so nothing was synced; "
            "restore it with git, or delete it and sync again"
        )
    if version > VERSION:
        raise RefusedError(
            f"the remote has layout version {version}, from a newer mnemo; this one reads version "
            f"{VERSION}. Nothing was synced. Upgrade mnemo on this machine"
        )


def write_revision(file: RevisionFile) -> bytes:
    origin = {name: getattr(file.origin, name) for name in ("uuid", *ORIGIN_FIELDS, "source")}
    values = native.revision_to_json(file.revision)
    values["tags"] += [PATH_TAG + path for path in values.pop("paths")]
    return _sealed(values | {"memory": plain(origin)}, file.project)


def read_revision(name: Name, data: bytes) -> RevisionFile:
    values = _unsealed(data)
    revision, origin = native.revision_from_json(values), _origin(Fields(values).inner("memory"))
    if (origin.uuid, revision.uuid) != (name.item.uuid, name.revision):
        raise InvalidError("its name and its content disagree")
    if not revision.state.privacy.may_leave:
        raise RefusedError(f"a {revision.state.privacy} memory does not travel")
    check_state(revision.state)
    refuse_secrets(*revision.state.texts, *filter(None, (origin.period, origin.event)))
    return RevisionFile(revision, origin, _project(values))


def write_checkpoint(file: CheckpointFile) -> bytes:
    return _sealed(plain(file.checkpoint), file.project)


def read_checkpoint(name: Name, data: bytes) -> CheckpointFile:
    values = _unsealed(data)
    checkpoint = native.checkpoint_from_json(values)
    if checkpoint.uuid != name.item.uuid:
        raise InvalidError("its name and its content disagree")
    check_checkpoint(checkpoint)
    return CheckpointFile(checkpoint, _project(values))


def _origin(memory: Fields) -> Origin:
    return Origin(
        uuid=memory.uuid("uuid"),
        author=present(memory.text("author"), "memory's author"),
        session=memory.text("session"),
        created_at=present(memory.time("created_at"), "memory's created_at"),
        updated_at=present(memory.time("updated_at"), "memory's updated_at"),
        period=present(memory.text("period"), "memory's period"),
        event=present(memory.text("event"), "memory's event"),
        source=source_from(memory.inner("source")),
    )


def _project(values: dict[str, Any]) -> SharedProject | None:
    if values.get("project") is None:
        return None
    project = native.project_from_json(values["project"])
    check_name(project.name)
    uuid = present(Fields(values["project"]).uuid("uuid"), "project's uuid")
    return SharedProject(uuid, without_paths(project))


def _sealed(values: dict[str, Any], shared: SharedProject | None) -> bytes:
    project = None
    if shared:
        project = {"uuid": shared.uuid, **plain(without_paths(shared.project))}
        del project["paths"]
    values = values | {"project": project}
    return _encode(values | {"checksum": _checksum(values)})


def _unsealed(data: bytes) -> dict[str, Any]:
    values = _decode(data)
    if values.pop("checksum", None) != _checksum(values):
        raise InvalidError("it was damaged or edited by hand (its checksum is wrong)")
    return values


def _checksum(values: dict[str, Any]) -> str:
    canonical = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _encode(values: dict[str, Any]) -> bytes:
    return (json.dumps(values, ensure_ascii=False, indent=1) + "\n").encode()


def _decode(data: bytes) -> dict[str, Any]:
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InvalidError("it is damaged (not a JSON object)")
    return values
