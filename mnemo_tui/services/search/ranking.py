"""Scoring."""

import numpy as np

from mnemo_tui.core import tokens
from mnemo_tui.core.selection import Selection
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.search import catalog as catalogs
from mnemo_tui.store import keyword_index


def rank(mnemo: Mnemo, query: str, selection: Selection, limit: int) -> dict[int, float]:
    with catalogs.current(mnemo) as catalog:
        mask = catalog.mask(mnemo.db, selection)
        if not mask.any():
            return {}
        catalog.embed_missing(mnemo, mask, 0.5)
        scores, total = np.zeros(len(catalog)), 1e-9
        for term in set(tokens.terms(query)):
            rows = catalog.rows_of(list(map(int, keyword_index.postings(mnemo.db, [term]).split())))
            weight = np.log(1 + len(catalog) / (len(rows) + 0.5))
            scores[rows] += weight
            total += weight
        scores /= total
        if catalog.model:
            cosines = catalog.cosines(catalog.model.embedder.embed(query).vector)
            scores += cosines * (cosines > 0.2)
        scores *= mask / 2
        best = np.argsort(-scores)[:limit]
        return {int(catalog.ids[row]): float(scores[row]) for row in best if scores[row] > 0}
