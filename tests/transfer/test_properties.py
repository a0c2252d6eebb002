import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo_tui.core.errors import InvalidError
from mnemo_tui.formats import native, statements
from mnemo_tui.formats.fields import Fields
from mnemo_tui.formats.records import Note
from mnemo_tui.formats.source import ImportSource
from mnemo_tui.services.transfer import export, importers, run_import

KEYS = """text content type uuid id scope category status tags trust importance created_at history
    emotion valence name kind source target observations entityType from to relationType remotes
    summary author action trigger at reviewed metadata timestamp results message role payload cwd
    sessionId messages $set entities relations"""
WORDS = """entity relation project memory checkpoint reminder user global all event active
    memory-export session_meta 2026-01-01 9999-12-31T23:59:59-23:00 01/02/03 \0 \ud800"""

leaves = st.one_of(
    st.sampled_from(WORDS.split()), st.text(max_size=5), st.integers(), st.floats(), st.booleans()
)
keys = st.sampled_from(KEYS.split())
values = st.recursive(
    leaves | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=4,
)
scraps = st.sampled_from(
    [*'\n\n\n\r\t ,;"#>|-*:<[{}\0', "- ", "1. ", "```", "---\n", "<!--", "-->", "text", "a: b", "é"]
)
prose = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@pytest.mark.parametrize(
    "format", ["jsonl", "server-memory", "recallnest", "claude", "gemini", None]
)
def test_any_json_is_imported_or_named(mnemo, bring, format):
    @settings(max_examples=20)
    @given(st.lists(st.dictionaries(keys, values, max_size=8), min_size=1, max_size=4))
    def check(lines):
        content = "\n".join(json.dumps({"text": "a"} | line) for line in lines)
        with suppress(InvalidError):
            report = bring("any.jsonl", content, format=format)
            assert all(each.cause and "\n" not in each.cause for each in report.problems)

    check()


def test_an_export_with_any_field_replaced_is_imported_or_named(mnemo, add, other, write):
    add("Original")
    [line] = map(json.loads, export.lines(mnemo))

    @given(st.sampled_from([*line]), st.sampled_from([*line["history"][0]]), values, st.uuids())
    def check(field, step_field, value, uuid):
        step = line["history"][0] | {"uuid": str(uuid)}
        for changed in ({field: value}, {"history": [step | {step_field: value}]}):
            damaged = line | {"uuid": str(uuid), "history": [step]} | changed
            report = run_import.run(other, write("a.jsonl", json.dumps(damaged)), format="jsonl")
            assert report.imported + report.updated + len(report.skipped + report.problems) == 1

    check()
    assert all(native.records_from(Fields(json.loads(each))) for each in export.lines(other))


@pytest.mark.parametrize("format", ["md", "claude-memory", "csv", "json"])
def test_any_text_is_read_or_refused_in_one_line(write, format):
    @given(st.lists(scraps, max_size=30).map("".join))
    def check(text):
        try:
            entries = list(importers.IMPORTERS[format].read(ImportSource(write("any", text))))
        except InvalidError as error:
            message = str(error)
            assert "\n" not in message
        else:
            assert all(entry.place for entry in entries)

    check()


@given(st.lists(st.lists(prose, max_size=4), min_size=1, max_size=5), st.sampled_from("-*+"))
def test_wrapping_a_list_loses_no_word(items, bullet):
    wrapped = [[f"w{word}w" for word in ["first", *item]] for item in items]
    markdown = "".join(f"{bullet} " + "\n  ".join(item) + "\n" for item in wrapped)
    assert [each.text for each in statements.parts(markdown)] == [
        " ".join(each) for each in wrapped
    ]


def test_any_cell_survives_a_spreadsheet(write):
    cells = st.lists(prose | st.sampled_from(',;"\n\t'), max_size=6).map(
        lambda c: f"a{''.join(c)}z"
    )

    @given(st.lists(cells, max_size=4), st.sampled_from(",;\t"))
    def check(texts, delimiter):
        table = io.StringIO()
        rows = [("tags", "text"), *(("t", text) for text in texts)]
        csv.writer(table, delimiter=delimiter).writerows(rows)
        entries = importers.IMPORTERS["csv"].read(ImportSource(write("a.csv", table.getvalue())))
        assert [record.draft.text for _, record in entries if isinstance(record, Note)] == texts

    check()
