import pytest

from mnemo_tui.core.filesync.bullet_merge import Match, MergeOutcome, Sides, merge
from mnemo_tui.core.filesync.bullets import Version
from mnemo_tui.core.filesync.line_merge import merge_cleanly, merge_keeping_both, merge_preferring
from mnemo_tui.core.model.choices import Category

OLD, NEW, OTHER = (Version(f"The queue is {name}", Category.PROJECT) for name in "ABC")


def owners(base, file):
    versions = {number: Version(text, Category.GENERAL) for number, text in enumerate(base, 1)}
    bullets = [Version(text, None) for text in file]
    sides = Sides(base=versions, file=bullets, wanted=versions, withheld={}, known={}, ignored=())
    return {match.file.text: match.memory_id for match in merge(sides) if match.file}


@pytest.mark.parametrize(
    ("file", "store", "outcome"),
    [
        (OLD, OLD, MergeOutcome.SAME),
        (NEW, OLD, MergeOutcome.IMPORT),
        (None, OLD, MergeOutcome.IMPORT),
        (OLD, NEW, MergeOutcome.EXPORT),
        (OLD, None, MergeOutcome.EXPORT),
        (NEW, NEW, MergeOutcome.ALIKE),
        (None, None, MergeOutcome.ALIKE),
        (NEW, OTHER, MergeOutcome.CONFLICT),
        (NEW, None, MergeOutcome.CONFLICT),
        (None, NEW, MergeOutcome.CONFLICT),
    ],
)
def test_the_three_way_table(file, store, outcome):
    assert Match(base=OLD, file=file, store=store).outcome is outcome


def test_a_new_text_and_a_new_category_merge():
    match = Match(base=OLD, file=Version(OLD.text, Category.CASE), store=NEW)
    assert (match.outcome, match.merged) == (MergeOutcome.IMPORT, Version(NEW.text, Category.CASE))


def test_each_edited_bullet_finds_the_memory_most_like_it():
    base = ["Run the linter before every commit", "Run the tests before every commit", "先清理缓存"]
    file = [
        "发布前先清理缓存",
        "Run the tests before every push",
        "Run the linter before any commit",
    ]
    assert owners(base, file) == dict(zip(file, (3, 2, 1), strict=True))


def test_an_unrelated_bullet_is_not_taken_for_an_edit():
    assert owners(["Use pnpm for packages"], ["Deploy on Tuesdays"]) == {"Deploy on Tuesdays": None}


def test_a_bullet_that_was_much_extended_is_still_an_edit():
    longer = "Use pnpm, never npm or yarn, in every repository that I own"
    assert owners(["Use pnpm"], [longer]) == {longer: 1}


def test_neighbouring_lines_and_two_appends_merge():
    assert merge_cleanly("a\nb\n", "A\nb\nx\n", "a\nB\ny\n") in ("A\nB\nx\ny\n", "A\nB\ny\nx\n")


def test_the_same_line_changed_two_ways_needs_a_decision():
    sides = ("a\nb\nc\nd\n", "a\nours\nc\nd\n", "a\ntheirs\nc\nD\n")
    assert merge_cleanly(*sides) is None
    assert merge_preferring(*sides) == "a\nours\nc\nD\n"
    assert merge_keeping_both(*sides) == "a\nours\ntheirs\nc\nD\n"
