import json
from datetime import UTC, datetime

import pytest

from mnemo_tui.core.errors import InvalidError, NotFoundError
from mnemo_tui.core.times import to_utc
from mnemo_tui.formats import dates
from mnemo_tui.formats.dates import AmbiguousDateError, DateOrder
from mnemo_tui.formats.source import MAX_BYTES
from mnemo_tui.services.transfer import run_import

TEXTS = ["Use pnpm, never npm", "先跑测试 café"]
CLEAN = {
    "a.jsonl": '{"text": "Use pnpm, never npm"}\n{"text": "先跑测试 café"}\n',
    "a.json": '[\n"Use pnpm, never npm",\n{"content": "先跑测试 café"}\n]\n',
    "a.csv": 'text,tags\n"Use pnpm, never npm",js\n先跑测试 café,\n',
    "a.md": "# Notes\n- Use pnpm, never npm\n- 先跑测试 café\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", CLEAN)
def test_however_a_file_was_saved_it_gives_the_same(bring, stored, name, way):
    assert bring(name, SAVED[way](CLEAN[name])).problems == []
    assert stored("text") == TEXTS


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_data_copied_from_a_chat_loses_its_fence(bring, stored, name):
    assert bring(name, f"```json\n{CLEAN[name]}```\n").problems == []
    assert stored("text") == TEXTS


@pytest.mark.parametrize("name", CLEAN)
def test_the_format_is_told_from_the_content_alone(bring, name):
    assert bring("notes", CLEAN[name]).format == name.removeprefix("a.")


@pytest.mark.parametrize(
    "table",
    [
        'Memory\nExported today\n\ntext,trust,tags\n"a, b",0.8,"x,y"\n,,\n',
        'sep=;\nTEXT;Trust;Tags\na, b;0,8;"x;y"\n',
        "Tags\tContent\tTrust Score\tunused\nx|y\t a, b \t80%\t?\n",
        'text, trust, tags,\n"a, b", .8, "x, y",\ntext, trust, tags,\n',
        '内容,trust,标签\n"a, b",0.8,x、y\n',
    ],
)
def test_tables_as_people_and_spreadsheets_write_them(bring, stored, table):
    assert bring("a.csv", table).problems == []
    assert [(each.text, each.trust, each.tags) for each in stored()] == [("a, b", 0.8, ("x", "y"))]


def test_a_lone_column_may_hold_commas(bring, stored):
    bring("a.csv", "text\nUse pnpm, never npm\n")
    assert stored("text") == ["Use pnpm, never npm"]


def test_a_bad_row_costs_only_itself(bring, stored):
    report = bring("a.csv", 'text,tags\n"two\nlines",a\nshifted, by a comma,b\n"open,c\nlast,d\n')
    assert [each.place for each in report.problems] == ["line 4", "line 5"]
    assert stored("text") == ["two\nlines", "last"]


def test_a_category_that_we_lack_becomes_a_tag(bring, stored):
    bring("a.json", json.dumps({"memories": [{"memory": "Likes tea", "category": "Food"}]}))
    assert stored("tags") == [("Food",)]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-03-25", "2026/3/25", "2026.03.25", "20260325", "2026年3月25日"),
        *("25/03/2026", "3/25/2026", "25.03.2026", "25-Mar-26", "25 March 2026"),
        *("March 25th, 2026", "Wed, 25 Mar 2026 00:00:00 GMT", "3/25/2026 12:00 AM"),
        *("2026-03-25T08:00:00.123+08:00", "2026-03-25 00:00:00 UTC", "1774396800"),
        "1774396800000",
    ],
)
def test_date_spellings(spelling):
    assert to_utc(dates.parse(spelling)) == datetime(2026, 3, 25, tzinfo=UTC)


@pytest.mark.parametrize("spelling", ["01/02/2026", "1.2.2026", "25/03/24"])
def test_a_date_that_names_two_days_is_not_guessed(spelling):
    with pytest.raises(AmbiguousDateError):
        dates.parse(spelling)


def test_a_short_year_is_no_obstacle_where_only_one_order_gives_a_day():
    assert dates.parse("3/25/26").date().isoformat() == "2026-03-25"


@pytest.mark.parametrize(("order", "month"), [(DateOrder.DMY, 2), (DateOrder.MDY, 1)])
def test_the_dates_option_settles_it(bring, stored, order, month):
    table = "text,date\nShipped,01/02/2026\n"
    assert "'01/02/2026' is ambiguous" in bring("a.csv", table).problems[0].cause
    bring("a.csv", table, dates=order)
    assert stored("created_at")[0].month == month


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Use pnpm,tools\n", "add a header row"),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}\n]', "line 3"),
        (
            "a.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe\xfd" * 9,
            "not a text file|not recognised",
        ),
        ("a.py", "print(1)", "--format"),
        ("a.json", "", "is empty"),
        ("a.db", "", "is empty"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(bring, name, content, cause):
    with pytest.raises(InvalidError, match=cause):
        bring(name, content)


def test_a_file_past_the_limit_is_refused_unread(mnemo, home):
    with (home / "huge.jsonl").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InvalidError, match="512 MB"):
        run_import.run(mnemo, home / "huge.jsonl")


def test_a_folder_is_read_file_by_file(mnemo, home, write, stored):
    write("notes/a.md", "- From Markdown")
    write("notes/b/broken.csv", "no header")
    write("notes/package.json", '{\n"name": "x"\n}')
    write("notes/.git/hidden.md", "- Hidden")
    report = run_import.run(mnemo, home / "notes")
    assert stored("text") == ["From Markdown"]
    assert [each.place for each in report.skipped + report.problems] == [
        ".git",
        "package.json",
        "b/broken.csv",
    ]
    with pytest.raises(NotFoundError):
        run_import.run(mnemo, home / "notes", format="codex")
