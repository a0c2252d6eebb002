"""How much the store holds."""

from dataclasses import dataclass, replace

from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import access, embeddings, projects
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.embeddings import ModelStatus
from mnemo_tui.services.memories import queries


@dataclass(frozen=True)
class Summary:
    total: int
    """Active memories, as are the counts by category and scope."""
    by_category: dict[str, int]
    by_scope: dict[str, int]
    by_status: dict[str, int]
    unreviewed: int
    project: str | None
    search: str
    model: ModelStatus


def summary(mnemo: Mnemo, scope: str | None = None) -> Summary:
    active = Selection(scopes=access.scopes_to_read(mnemo, scope))
    by_category = queries.count_by(mnemo, active, "category")
    by_status = queries.count_by(mnemo, replace(active, statuses=None), "status")
    model = embeddings.status(mnemo)
    return Summary(
        total=sum(by_category.values()),
        by_category={each: by_category[each] for each in Category if each in by_category},
        by_scope=queries.count_by(mnemo, active, "scope"),
        by_status={each: by_status[each] for each in Status if each in by_status},
        unreviewed=queries.count(mnemo, queries.inbox(active.scopes)),
        project=projects.current(mnemo),
        search="meaning and keywords" if model.ready else "keywords only",
        model=model,
    )
