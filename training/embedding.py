"""The default embedding model, for the heads that learn from it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mnemo_tui.core.config import ModelSettings
from mnemo_tui.files.paths import Paths
from mnemo_tui.models import model_files
from mnemo_tui.models.embedder import Embedder
from mnemo_tui.models.model_files import ModelFiles
from mnemo_tui.models.packing import Floats


def files() -> ModelFiles:
    return model_files.locate(ModelSettings().name, Paths.locate().model_cache)


def vectors(texts: Sequence[str]) -> Floats:
    return np.array([each.vector for each in _embedder().embed_all(texts)])


@cache
def _embedder() -> Embedder:
    return Embedder(files())
