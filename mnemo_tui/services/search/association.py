"""What kind of memory tends to help with a query, even where the two say different things.

"Add a column" is far in meaning from a rule on migrations. A trained matrix turns the query's
vector towards such memories.
"""

from functools import cache

import numpy as np

from mnemo_tui.core.learned.head import WEIGHTS
from mnemo_tui.core.search.query import Query
from mnemo_tui.models.packing import Floats
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo

FILE = WEIGHTS / "association.npy"
_SURELY_WORK = 0.3


def of(mnemo: Mnemo, query: Query, vector: Floats) -> Floats:
    """Give the direction of the memories that help with a query, whose vector this is.

    It was learnt from tasks and with the default model, so it counts only as far as those apply.
    """
    if not embeddings.is_default(mnemo):
        return np.zeros_like(vector)
    return min(1, query.need["work"] / _SURELY_WORK) * vector @ matrix()


@cache
def matrix() -> Floats:
    return np.asarray(np.load(FILE), np.float32)
