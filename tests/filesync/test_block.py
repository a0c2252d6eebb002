import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.core.filesync.bullets import Version, tidy
from mnemo_tui.core.filesync.document import (
    BEGIN,
    DIVIDER,
    END,
    add_block,
    check_no_git_markers,
    found_in,
    parse_block,
    remove_block,
)
from mnemo_tui.core.model.choices import Category

PIECES = [
    *("\n", "\n", "\r\n", "\r", " ", "  ", "\t", "\f", "\u2028", "\\", "word", "缓存"),
    *("- ", "* ", "1. ", "### Workflow", "# Notes", "<<<<<<< HEAD"),
]
NEWLINES = st.sampled_from(["\n", "\r\n", "\r"])


def made_of(*more):
    return st.lists(st.sampled_from([*PIECES, *more]), max_size=25).map("".join)


MEMORY_TEXTS = made_of("```", BEGIN, END, DIVIDER, "<\\!-- mnemo:end -->").map(tidy).filter(bool)


def block(inside):
    return parse_block(f"{BEGIN}\n{DIVIDER}\n{inside}{END}\n")


@settings(max_examples=200)
@given(made_of(), made_of("```", DIVIDER), made_of("```"), NEWLINES)
def test_parse_then_render_is_byte_identical(before, inside, after, newline):
    text = newline.join((before, BEGIN, inside, END, after))
    assert parse_block(text).render() == text


@settings(max_examples=150)
@given(st.lists(st.builds(Version, MEMORY_TEXTS, st.sampled_from(Category)), max_size=4), NEWLINES)
def test_any_memory_reads_back_as_it_was_written(versions, newline):
    text = add_block("", newline).with_bullets({}, versions).render()
    assert sorted(parse_block(text).bullets, key=repr) == sorted(versions, key=repr)
    assert text.count(BEGIN) == text.count(END) == 1
    check_no_git_markers(text)


@settings(max_examples=150)
@given(made_of(), NEWLINES)
def test_removing_a_block_gives_back_the_text(text, newline):
    document = parse_block(add_block(text, newline).render())
    assert remove_block(document, found_in(text)) == text


def test_markers_in_a_code_fence_are_only_examples():
    example = f"```md\n{BEGIN}\n- an example\n{END}\n```\n"
    assert parse_block(example) is None
    document = parse_block(add_block(example, "\n").render() + example)
    assert (document.before, document.bullets, document.after) == (example + "\n", (), example)


def test_a_fence_left_open_does_not_hide_the_block():
    assert parse_block(add_block("```\nnever closed\n", "\n").render())


@pytest.mark.parametrize(
    "lines", [[BEGIN], [END], [END, BEGIN], [BEGIN, BEGIN, END], [BEGIN, END, BEGIN, END]]
)
def test_broken_markers_name_the_line(lines):
    with pytest.raises(InvalidError, match=r"line \d"):
        parse_block("\n".join(lines))


def test_bullets_may_be_typed_in_any_style():
    document = block("## coding_style:\n* one\n+ two\n  - part of two\n3. three\n\n* * *\n-\n")
    assert [each.text for each in document.bullets] == ["one", "two\n- part of two", "three"]
    assert {each.category for each in document.bullets} == {Category.CODING_STYLE}


def test_an_edit_leaves_order_style_and_remarks_alone():
    document = block("### Cases\n* b\nA remark.\n* a\n\n### Events\n\n- c\n")
    edited = document.with_bullets(
        {0: Version("B", Category.CASE), 2: None}, [Version("d", Category.CASE)]
    )
    assert edited.render() == block("### Cases\n* B\nA remark.\n* a\n- d\n").render()


def test_bullets_above_the_divider_belong_to_the_protocol():
    document = parse_block(f"{BEGIN}\n- be brief\n{DIVIDER}\n- a fact\n{END}\n")
    assert (document.text, document.bullets) == ("- be brief\n", (Version("a fact", None),))


def test_without_the_divider_memories_start_at_the_first_heading_or_bullet():
    document = parse_block(f"{BEGIN}\n## Memory\n\n### Workflow\n- a fact\n{END}\n")
    assert document.text == "## Memory\n"
    assert document.bullets == (Version("a fact", Category.WORKFLOW),)
