"""Whether one English text follows from another or rules it out, by an entailment model.

The model is published as weights alone. `entailment.onnx` is its computation, which
scripts/judge_graph.py writes, so that running it takes no PyTorch.
"""

import json
from pathlib import Path

import numpy as np

from mnemo_tui.core.pairs.signals import Inference
from mnemo_tui.models.embedder import import_runtime, open_session
from mnemo_tui.models.model_files import JUDGE_COMMAND, ModelFiles, damaged
from mnemo_tui.models.packing import Floats

GRAPH = Path(__file__).with_name("entailment.onnx")

_WORD_TABLE = "deberta.embeddings.word_embeddings.weight"
_OPENING, _SEPARATOR = 1, 2
# The graph has no term for tokens that are more than 128 places apart.
_MAX_TOKENS_A_TEXT = 62


class Entailment:
    """A loaded entailment model. It is safe to share between threads."""

    def __init__(self, files: ModelFiles) -> None:
        import_runtime()
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_file(files.tokenizer).compile()
        except (ValueError, OSError) as error:
            raise damaged(files.tokenizer, error, JUDGE_COMMAND) from error
        try:
            weights = read_weights(files.weights)
            self._words = weights[_WORD_TABLE]
            self._session = open_session(GRAPH, layer_weights(weights))
        except Exception as error:  # onnxruntime's errors share no base class.
            raise damaged(files.weights, error, JUDGE_COMMAND) from error

    def infer(self, first: str, second: str) -> Inference:
        one, other = self._ids(first), self._ids(second)
        ids = [[_OPENING, *one, *other], [_OPENING, *other, *one]]
        return Inference(*self._session.run(None, {"tokens": self._words[ids]}))

    def _ids(self, text: str) -> list[int]:
        shown = text.encode(errors="replace").decode()
        ids = self._tokenizer.encode(shown, add_special_tokens=False, padding=None).ids
        return [*ids[:_MAX_TOKENS_A_TEXT], _SEPARATOR]


def read_weights(path: Path) -> dict[str, Floats]:
    """The arrays of a safetensors file. They are mapped, so only the rows in use take memory."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view(np.float32).reshape(entry["shape"])
        for name, entry in json.loads(bytes(data[8:start])).items()
        if entry.get("dtype") == "F32"
    }


def layer_weights(weights: dict[str, Floats]) -> dict[str, Floats]:
    """Those that the graph takes. Words are looked up outside it, or it would copy their table."""
    return {name: weight for name, weight in weights.items() if name != _WORD_TABLE}
