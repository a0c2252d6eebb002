"""The embedding model and the stored vectors. Without a usable model, all of this does nothing."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.core.errors import describe
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.core.progress import Progress, unreported
from mnemo_tui.core.text import glossary
from mnemo_tui.models import model_files
from mnemo_tui.models.model_files import ModelError, ModelFiles
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import memories, selections, vectors
from mnemo_tui.store.vectors import StoredVector

if TYPE_CHECKING:
    from mnemo_tui.models.embedder import Embedder
    from mnemo_tui.models.packing import Floats

_BATCH = 128


@dataclass(frozen=True)
class ModelStatus:
    name: str
    ready: bool
    problem: str | None
    """Why search is on keywords alone, and the way out."""
    embedded: int
    missing: int


class Model(NamedTuple):
    key: str
    """What its vectors are stored under."""
    embedder: "Embedder"


class _Loader:
    """Keeps one model, or the reason it failed, until the files change."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: tuple[ModelFiles, int] | None = None
        self._looks_sound: tuple[ModelFiles, int] | None = None
        self._model: Model | None = None
        self._failure = ""

    def load(self, mnemo: Mnemo, files: ModelFiles) -> Model | None:
        with self._lock:
            if self._seen != (version := _version(files)):
                from mnemo_tui.models.embedder import Embedder

                self._model, self._failure = None, ""
                try:
                    self._model = Model(_key(files), Embedder(files))
                except ModelError as error:
                    self._failure = str(error)
                    mnemo.log_failure("model", error)
                self._seen = version
            return self._model

    def check(self, files: ModelFiles) -> None:
        version = _version(files)
        if version == self._seen and self._failure:
            raise ModelError(self._failure)
        if version not in (self._seen, self._looks_sound):
            files.check()
            self._looks_sound = version


def problem(mnemo: Mnemo) -> str | None:
    """Why search is on keywords alone. Cheap: it checks the model's files and loads nothing."""
    try:
        _loader(mnemo).check(_files(mnemo))
    except (ModelError, OSError) as error:
        return describe(error)
    return None


def status(mnemo: Mnemo) -> ModelStatus:
    name, total = mnemo.config.model.name, selections.count(mnemo.db, Selection(statuses=None))
    if cause := problem(mnemo):
        return ModelStatus(name, False, cause, 0, total)
    embedded = vectors.count(mnemo.db, _key(_files(mnemo)))
    return ModelStatus(name, True, None, embedded, max(0, total - embedded))


def model(mnemo: Mnemo) -> Model | None:
    """The configured model, loaded on first use."""
    try:
        return _loader(mnemo).load(mnemo, _files(mnemo))
    except (ModelError, OSError):
        return None


def is_default(mnemo: Mnemo) -> bool:
    """Whether the configured model is the one that mnemo's own weights were trained with."""
    return mnemo.config.model.name == ModelSettings().name


def start_loading(mnemo: Mnemo) -> None:
    """Load the model on another thread, while the caller gets on with other work."""
    if _is_present(mnemo):
        # Only the loading proper can run beside the caller, so the imports are done first.
        from mnemo_tui.models import embedder

        with suppress(ModelError):  # `model` reports it.
            embedder.import_runtime()
            threading.Thread(target=model, args=[mnemo]).start()


def download(mnemo: Mnemo, progress: Progress = unreported) -> bool:
    """Fetch the model unless a sound copy is here, and say whether it was fetched."""
    if model(mnemo):
        return False
    name, cache = mnemo.config.model.name, mnemo.paths.model_cache
    if not model_files.is_folder(name):
        from mnemo_tui.models.embedder import import_runtime

        import_runtime()  # No download mends a library.
        model_files.fetch(name, cache, progress, afresh=_is_present(mnemo))
    if not model(mnemo):
        _loader(mnemo).check(_files(mnemo))
    return True


def fill(mnemo: Mnemo, progress: Progress = unreported) -> int:
    """Embed the memories that have no vector from this model. An interrupted run keeps its work."""
    wanted = vectors.missing(mnemo.db, _key(_files(mnemo))) if _is_present(mnemo) else []
    loaded = model(mnemo) if wanted else None
    if loaded is None:
        return 0
    for start in range(0, len(wanted), _BATCH):
        stored_vectors(mnemo, loaded, wanted[start : start + _BATCH], wait=True)
        progress("embed", min(start + _BATCH, len(wanted)), len(wanted))
    return len(wanted)


def embed(mnemo: Mnemo, texts: Sequence[str]) -> "Floats | None":
    """A unit row for each text; zeros for one that the model can read nothing of."""
    loaded = model(mnemo)
    return _rows(loaded, [each.vector for each in packed(loaded, texts)]) if loaded else None


def vectors_of(mnemo: Mnemo, ids: Sequence[int]) -> "Floats | None":
    """Like `embed`, for memories. The row of a forgotten memory is zeros."""
    loaded = model(mnemo)
    if loaded is None:
        return None
    found = stored_vectors(mnemo, loaded, ids)
    blank = bytes(loaded.embedder.width)
    return _rows(loaded, [found[each].vector if each in found else blank for each in ids])


def kept_vectors(mnemo: Mnemo, ids: Sequence[int]) -> dict[int, StoredVector]:
    """Give the vectors that are stored already, without the cost of loading the model."""
    return vectors.get_many(mnemo.db, _key(_files(mnemo)), ids) if _is_present(mnemo) else {}


def stored_vectors(
    mnemo: Mnemo, loaded: Model, ids: Sequence[int], *, wait: bool = False
) -> dict[int, StoredVector]:
    """Give these memories' vectors, making any that are missing.

    Without `wait`, the new ones are saved only if no one else is writing.
    """
    db = mnemo.db
    found = vectors.get_many(db, loaded.key, ids)
    lacking = memories.get_many(db, (each for each in ids if each not in found))
    made = packed(loaded, [memory.text for memory in lacking])
    found |= {memory.id: stored for memory, stored in zip(lacking, made, strict=True)}

    def save() -> None:
        for memory in lacking:
            vectors.put(db, loaded.key, memory.id, memory.text, found[memory.id])

    if lacking and wait:
        with db.write():
            save()
    elif lacking:
        db.write_if_free(save)
    return found


def packed(loaded: Model, texts: Sequence[str]) -> list[StoredVector]:
    """Embed texts into the form in which vectors are stored."""
    from mnemo_tui.models.packing import pack, pack_coarsely

    return [
        StoredVector(pack(each.vector), each.readable_share, pack_coarsely(each.word_vectors))
        for each in loaded.embedder.embed_all(texts)
    ]


def _rows(loaded: Model, vectors: Sequence[bytes]) -> "Floats":
    from mnemo_tui.models.packing import unit, unpack

    return unit(unpack(vectors, loaded.embedder.width))


def _loader(mnemo: Mnemo) -> _Loader:
    return mnemo.cached(_Loader, _Loader)


def _files(mnemo: Mnemo) -> ModelFiles:
    return model_files.locate(mnemo.config.model.name, mnemo.paths.model_cache)


def _is_present(mnemo: Mnemo) -> bool:
    try:
        _files(mnemo)
    except (ModelError, OSError):
        return False
    return True


def _version(files: ModelFiles) -> tuple[ModelFiles, int]:
    return files, max(path.stat().st_mtime_ns for path in (files.weights, files.tokenizer))


def _key(files: ModelFiles) -> str:
    # The glossary shapes what the model is shown, so a new edition makes new vectors.
    return f"{files.fingerprint}.{glossary.EDITION}"
