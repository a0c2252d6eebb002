"""The parts of a brief."""

from typing import NamedTuple

from mnemo_tui.core.memory import Category


class Section(NamedTuple):
    title: str
    categories: tuple[Category, ...] = ()
    newest_first: bool = False
    """Such a section tells a story, so memories of one episode are kept together."""


FOR_TASK = Section("Closest to the task")
PINNED = Section("Pinned")
STANDING = (
    Section(
        "Standing preferences",
        (
            Category.IDENTITY,
            Category.PREFERENCE,
            Category.CODING_STYLE,
            Category.TOOL_PREF,
            Category.WORKFLOW,
            Category.PATTERN,
        ),
    ),
    Section("Project facts", (Category.PROJECT, Category.GENERAL)),
    Section("Recent cases and events", (Category.CASE, Category.EVENT), newest_first=True),
)
ALL = (FOR_TASK, PINNED, *STANDING)


def section_of(category: Category) -> Section:
    return next(each for each in STANDING if category in each.categories)
