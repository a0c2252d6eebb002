"""The choices for a memory's category, scope and privacy."""

from mnemo_tui.core.model.choices import GLOBAL, Category
from mnemo_tui.services import projects
from mnemo_tui.tui.dialogs.picker import Option
from mnemo_tui.tui.jobs import Services
from mnemo_tui.tui.text import line, muted
from mnemo_tui.tui.widgets import labels

CATEGORIES = [Option(each, labels.category(each)) for each in Category]
PRIVACIES = [Option(each, line(each), muted(note)) for each, note in labels.PRIVACY_NOTES.items()]


async def scopes(services: Services) -> list[Option[str]]:
    current = await services.call(projects.current)
    known = [each.name for each in await services.call(projects.all_projects)]
    notes = {GLOBAL: "every project", current: "this project"}
    names = dict.fromkeys(filter(None, (GLOBAL, current, *known)))
    return [Option(name, line(name), muted(notes.get(name, ""))) for name in names]
