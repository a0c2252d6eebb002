"""Texts to vectors, with an ONNX sentence model."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from mnemo_tui.core.display import one_line
from mnemo_tui.core.text import glossary, stop_words, tokens
from mnemo_tui.models.model_files import LIBRARIES, ModelError, ModelFiles, check_libraries, damaged
from mnemo_tui.models.packing import Floats, unit

_MAX_TOKENS = 256
_MAX_THREADS = 4
_MIN_LETTERS_A_PIECE = 2.5
_WORD_STARTS = ("▁", "Ġ")
_CHINESE_PROBE = "请检查缓存配置"


class Meaning(NamedTuple):
    vector: Floats
    """Of length 1, or zeros if the model could read nothing."""
    readable_share: float
    """The share of the text that the model could read."""
    words: tuple[str, ...]
    word_vectors: Floats
    """What each of those words means in this text."""


class Embedder:
    """A loaded embedding model. It is safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        import_runtime()
        from tokenizers import Tokenizer, Truncation

        self._truncation = Truncation(_MAX_TOKENS)
        # Both libraries let go of the interpreter while they load, so neither waits for the other.
        with ThreadPoolExecutor(1) as pool:
            opening = pool.submit(self._open, files)
            try:
                self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
            except (ValueError, OSError) as error:
                raise damaged(files.tokenizer, error) from error
        self._reads_chinese = _CHINESE_PROBE in self._echo(_CHINESE_PROBE)
        try:
            opening.result()
            self.width = len(self.embed("probe").vector)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise damaged(files.weights, error) from error

    def embed(self, text: str) -> Meaning:
        text, readable_share = (text, 1.0) if self._reads_chinese else glossary.in_english(text)
        shown = glossary.with_purposes(text).encode(errors="replace").decode()
        ids = self._tokenizer.encode(shown, padding=None, truncation=self._truncation).ids
        row = np.array([ids], np.int64)
        known = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        by_token = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        vector = unit(by_token.mean(axis=0)) * bool(readable_share)
        places = _word_places(self._tokenizer.decode_tokens(ids)) or {"": list(range(len(ids)))}
        word_vectors = np.array([by_token[each].sum(axis=0) for each in places.values()])
        return Meaning(vector, readable_share, tuple(places), unit(word_vectors))

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have a token of its own, and so is no typo."""
        return self._count_pieces(word) == 1

    def can_read(self, word: str) -> bool:
        """Tell a word from a jumble of letters.

        The model would find a jumble near any other odd word.
        """
        pieces = self._count_pieces(word)
        in_few_pieces = pieces <= 2 or len(word) > _MIN_LETTERS_A_PIECE * pieces
        return in_few_pieces or tokens.is_cjk(word) or glossary.is_tool(word)

    def embed_all(self, texts: Sequence[str]) -> list[Meaning]:
        """Embed the texts, each in a run of its own.

        A quantized model scales by the batch, so company alters a vector.
        """
        with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
            return list(pool.map(self.embed, texts))

    def _open(self, files: ModelFiles) -> None:
        self._session = open_session(files.weights)
        self._inputs = [each.name for each in self._session.get_inputs()]

    def _count_pieces(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False, padding=None))

    def _echo(self, text: str) -> str:
        """What is left of a text once it has passed through the vocabulary."""
        return self._tokenizer.decode(self._tokenizer.encode(text).ids).replace(" ", "")


def import_runtime() -> ModuleType:
    """Load the libraries that run a model, and return onnxruntime."""
    # The runtime reads this as it loads, and mnemo promises to stay off the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    check_libraries()
    for name in LIBRARIES:
        try:
            import_module(name)
        except Exception as error:  # A build for another system or NumPy fails in many ways.
            raise ModelError(
                f"{name} cannot be loaded ({one_line(str(error), 160)}); "
                "install what it lacks, or reinstall mnemo"
            ) from error
    runtime = import_module("onnxruntime")
    runtime.disable_telemetry_events()
    return runtime


def open_session(graph: Path, weights: Mapping[str, Floats] | None = None) -> Any:
    """Load an ONNX file, with any weights that it names and does not hold. A run takes one core."""
    onnxruntime = import_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    if weights:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _word_places(pieces: list[str]) -> dict[str, list[int]]:
    """The positions of each telling word's pieces, between the opening and the closing token."""
    marks_starts = any(piece.startswith(_WORD_STARTS) for piece in pieces)
    spans: list[list[int]] = []
    for place, piece in enumerate(pieces[1:-1], 1):
        continues = not piece.startswith(_WORD_STARTS) if marks_starts else piece.startswith("##")
        if not (continues and spans):
            spans.append([])
        spans[-1].append(place)
    places: dict[str, list[int]] = {}
    for span in spans:
        found = tokens.words("".join(pieces[place].lstrip("#▁Ġ") for place in span))
        if found and found[0] not in stop_words.ENGLISH:
            places.setdefault(found[0], []).extend(span)
    return places
