"""Reading, listing and counting memories."""

from collections.abc import Iterable

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.model.choices import UNRETIRED
from mnemo_tui.core.model.memory import Memory
from mnemo_tui.core.model.selection import Order, Selection
from mnemo_tui.services import access
from mnemo_tui.services.context import Mnemo
from mnemo_tui.store import memories, selections
from mnemo_tui.store.selections import Grouping


def get(mnemo: Mnemo, memory_id: int) -> Memory:
    memory = memories.get(mnemo.db, memory_id)
    if memory is None:
        raise NotFoundError(f"there is no memory {memory_id}")
    access.check_visible(mnemo, memory)
    return memory


def find(
    mnemo: Mnemo, selection: Selection, order: Order = Order.ID, limit: int = -1, offset: int = 0
) -> list[Memory]:
    return selections.find(mnemo.db, selection, order, limit, offset)


def ids(mnemo: Mnemo, selection: Selection, order: Order = Order.ID, limit: int = -1) -> list[int]:
    return selections.ids(mnemo.db, selection, order, limit)


def load(mnemo: Mnemo, wanted: Iterable[int]) -> list[Memory]:
    """Load memories in the order asked for, leaving out any that were forgotten meanwhile."""
    return memories.get_many(mnemo.db, wanted)


def by_uuid(mnemo: Mnemo, uuid: str) -> Memory | None:
    return memories.by_uuid(mnemo.db, uuid)


def count(mnemo: Mnemo, selection: Selection) -> int:
    return selections.count(mnemo.db, selection)


def count_by(mnemo: Mnemo, selection: Selection, grouping: Grouping) -> dict[str, int]:
    return selections.count_by(mnemo.db, selection, grouping)


def inbox(scopes: tuple[str, ...] | None = None) -> Selection:
    """What agents wrote or capture proposed, and nobody has reviewed."""
    return Selection(scopes=scopes, statuses=UNRETIRED, reviewed=False)


def commit_mark(mnemo: Mnemo) -> int:
    """A number that changes whenever anything is written, by any process. Cheap to poll."""
    return mnemo.db.commit_mark()
