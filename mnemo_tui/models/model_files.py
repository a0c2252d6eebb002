"""Finding, checking and fetching the files of a model. Only `fetch` uses the network."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

from mnemo_tui.core.display import one_line
from mnemo_tui.core.errors import MnemoError
from mnemo_tui.core.progress import Progress

JUDGE = "cross-encoder/nli-deberta-v3-xsmall"
"""The entailment model. It is no setting, since its graph and its head fit no other."""
JUDGE_COMMAND = "mnemo model download --judge"

_JUDGE_WEIGHTS = "model.safetensors"
_TOKENIZER = "tokenizer.json"
# Where the usual exporters put the weights, smallest first.
_WEIGHTS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_SAMPLES, _SAMPLE_BYTES = 16, 4096
LIBRARIES = ("onnxruntime", "tokenizers")


class ModelError(MnemoError):
    """A model is missing, damaged or unsuitable."""


@dataclass(frozen=True)
class ModelFiles:
    weights: Path
    tokenizer: Path
    fingerprint: str
    """Follows the weights and not their name: a moved model keeps its vectors."""

    def check(self) -> None:
        """Notice a cut or overwritten file without the cost of loading the model."""
        with self.weights.open("rb") as file:
            if not _is_whole_protobuf(file):
                raise damaged(self.weights, "not a whole ONNX file")
        try:
            json.loads(self.tokenizer.read_bytes())
        except ValueError:
            raise damaged(self.tokenizer, "not JSON") from None


def damaged(path: Path, cause: object, command: str = "mnemo model download") -> ModelError:
    return ModelError(
        f"{path} cannot be used ({one_line(str(cause), 160)}); replace it, or run `{command}`"
    )


def check_libraries() -> None:
    """Notice that a library which runs the model is missing, without the cost of loading it."""
    for name in LIBRARIES:
        if find_spec(name) is None:
            raise ModelError(
                f"{name} is not installed; it has no build for Alpine or for some Python versions, "
                "so except on Alpine, try reinstalling mnemo with `--python 3.13`"
            )


def is_folder(name: str) -> bool:
    return name.startswith(("~", ".")) or Path(name).is_absolute()


def locate(name: str, cache: Path) -> ModelFiles:
    """Find a model's files.

    `name` is a folder, or a model on the Hugging Face hub that was fetched into `cache`.
    """
    check_libraries()
    for folder in [_own_folder(name)] if is_folder(name) else _snapshots(name, cache):
        weights = next(filter(Path.is_file, map(folder.joinpath, _weights_of(name))), None)
        if weights and (folder / _TOKENIZER).is_file():
            return ModelFiles(weights, folder / _TOKENIZER, _fingerprint(weights))
    if is_folder(name):
        raise ModelError(f"{name} must hold {_TOKENIZER} and model.onnx or onnx/model.onnx")
    raise ModelError(f"{name} is not downloaded; run `mnemo model download`")


def fetch(name: str, cache: Path, progress: Progress, *, afresh: bool) -> None:
    import logging

    from huggingface_hub import errors, hf_hub_download

    def fetched(filename: str) -> bool:
        try:
            hf_hub_download(
                name, filename, cache_dir=cache, force_download=afresh, tqdm_class=_bar(progress)
            )
        except errors.RemoteEntryNotFoundError:
            return False
        return True

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        complete = fetched(_TOKENIZER) and any(map(fetched, _weights_of(name)))
    except Exception as error:  # The hub's client passes on the errors of several libraries.
        advice = (
            "check the network. Lint works without it meanwhile"
            if name == JUDGE
            else "check the network and the model.name setting. Search works on keywords meanwhile"
        )
        cause = one_line(str(error), 160)
        raise ModelError(f"could not download {name} ({cause}); {advice}") from error
    if not complete:
        raise ModelError(f"{name} has no ONNX weights or no {_TOKENIZER}; choose another model")


def _weights_of(name: str) -> tuple[str, ...]:
    return (_JUDGE_WEIGHTS,) if name == JUDGE else _WEIGHTS


def _bar(progress: Progress) -> Any:
    """A tqdm class that draws nothing and reports to `progress`."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress("download (kB)", int(self.n) // 1000, (self.total or 0) // 1000)

    return Bar


def _own_folder(name: str) -> Path:
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises on an unknown user
    if not folder.is_absolute():
        raise ModelError(f"agents start in many folders, so give {name} as an absolute path")
    return folder


def _snapshots(name: str, cache: Path) -> list[Path]:
    """List a model's cached snapshots, the current one first.

    They are read directly, since importing the hub's client is slow.
    """
    repository = cache / f"models--{name.replace('/', '--')}"
    reference = repository / "refs" / "main"
    current = reference.read_text(errors="replace").strip() if reference.is_file() else None
    return sorted(repository.glob("snapshots/*"), key=lambda each: (each.name != current, each))


def _fingerprint(weights: Path) -> str:
    found = weights.stat()
    return _sampled(weights, found.st_size, found.st_ctime_ns)


@lru_cache(maxsize=8)
def _sampled(weights: Path, size: int, changed_at: int) -> str:
    digest = hashlib.sha256(str(size).encode())
    with weights.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(size * sample // _SAMPLES)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:12]


def _is_whole_protobuf(file: BinaryIO) -> bool:
    """Tell whether an ONNX file is complete.

    An ONNX file is a few numbers and sized fields, the last of which ends with the file.
    """
    size = os.fstat(file.fileno()).st_size
    while file.tell() < size:
        key, value = _varint(file), _varint(file)
        if key < 8 or key & 7 not in (0, 2) or value > size:
            return False
        file.seek(value if key & 7 else 0, os.SEEK_CUR)
    return file.tell() == size > 0


def _varint(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 64, 7):
        byte = int.from_bytes(file.read(1))
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
