"""Texts to vectors, with an ONNX sentence model."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from mnemo_tui.core import glossary
from mnemo_tui.models.model_files import ModelFiles, damaged

Floats = NDArray[np.float32]

_MAX_TOKENS = 256
_MAX_THREADS = 4
_CHINESE_PROBE = "请检查缓存配置"


class Meaning(NamedTuple):
    vector: Floats
    """Of length 1."""
    legibility: float
    """The share of the text that the model could read."""


class Embedder:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        except (ValueError, OSError) as error:
            raise damaged(files.tokenizer, error) from error
        self._reads_chinese = _CHINESE_PROBE in self._echo(_CHINESE_PROBE)
        try:
            self._open(files)
            self.width = len(self.embed("probe").vector)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise damaged(files.weights, error) from error

    def embed(self, text: str) -> Meaning:
        text, legibility = (text, 1.0) if self._reads_chinese else glossary.in_english(text)
        ids = self._tokenizer.encode(
            text.encode(errors="replace").decode(), padding=None, truncation=Truncation(_MAX_TOKENS)
        ).ids
        row = np.array([ids], np.int64)
        known = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        return Meaning(unit(np.atleast_2d(output).mean(axis=0)), legibility)

    def embed_all(self, texts: Sequence[str]) -> list[Meaning]:
        """One text a run: a quantized model scales by the batch, so company alters a vector."""
        with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
            return list(pool.map(self.embed, texts))

    def _open(self, files: ModelFiles) -> None:
        # The runtime reads this as it loads, and mnemo promises to stay off the network.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            files.weights, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def _echo(self, text: str) -> str:
        """What is left of a text once it has passed through the vocabulary."""
        return self._tokenizer.decode(self._tokenizer.encode(text).ids).replace(" ", "")


def unit(vectors: NDArray[np.number]) -> Floats:
    """Scale a vector, or each row, to length 1. Zeros stay zeros."""
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)
    return floats


def pack(vector: Floats) -> bytes:
    """A quarter of the size, at a cost of about 0.001 in any cosine."""
    return np.rint(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8).tobytes()


def unpack(packed: Sequence[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), width)
