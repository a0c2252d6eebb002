"""The resources of every toolset: the most trusted memories of each category."""

from functools import partial

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.core.model.project import THIS_PROJECT
from mnemo_tui.core.serialize import compact_json
from mnemo_tui.mcp.tool import Resource
from mnemo_tui.services.context import Mnemo

_SHOWN = 10


def _most_trusted(scope: str, category: Category, mnemo: Mnemo) -> str:
    from mnemo_tui.services.facts import lookup
    from mnemo_tui.services.memories.labels import Labels

    found = lookup.most_trusted(mnemo, _SHOWN, category=category, scope=scope)
    labels = Labels(mnemo)
    return compact_json(
        [
            {"fact_id": each.id, "content": each.statement, "trust_score": each.trust}
            | labels.of(each).fields()
            for each in found
        ]
    )


BY_CATEGORY = tuple(
    Resource(
        f"mnemo://{scope}/{category}",
        f"mnemo-{scope}-{category}",
        f"The {_SHOWN} most trusted {category} memories in the {scope} scope",
        partial(_most_trusted, scope, category),
    )
    for scope in (GLOBAL, THIS_PROJECT)
    for category in Category
)
