"""What the embedding model knows of common words, for `fitting.fit` to pass on to a head."""

import json
from functools import cache

import numpy as np

from mnemo_tui.core.learned import features
from mnemo_tui.core.text import glossary, stop_words
from training import embedding

_DIMENSIONS = 160


@cache
def by_feature() -> dict[int, np.ndarray]:
    """A centred vector for each word of the model's vocabulary, and for the glossary's Chinese."""
    vocabulary = json.loads(embedding.files().tokenizer.read_bytes())["model"]["vocab"]
    english = [word for word in vocabulary if word.isascii() and word.isalpha() and word[1:]]
    chinese = [word for word in glossary.chinese_words() - stop_words.CHINESE if len(word) <= 2]
    words = sorted([*english, *chinese])
    vectors = embedding.vectors(words)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return dict(zip(map(features.of_term, words), vectors @ axes[:, -_DIMENSIONS:], strict=True))
