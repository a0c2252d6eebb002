from datetime import UTC, datetime

import pytest

from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.search.query import MAX_CHARACTERS, has_subject, refine
from mnemo_tui.core.text import date_phrases, glossary, mentions

NOW = datetime(2026, 6, 10, 12, tzinfo=UTC)


def test_action_and_stop_words_go():
    assert refine("帮我用 TypeScript 重构 auth 模块").words == ("用", "typescript", "auth", "模块")
    assert refine("could you please fix the invoices").words == ("invoices",)


@pytest.mark.parametrize(
    "text",
    [
        "运行测试",
        "git status",
        "创建文件",
        "",
        "  ",
        "ls -la",
        'git commit -m "tidy up"',
        "好的，谢谢",
    ],
)
def test_a_pure_command_or_small_talk_has_no_subject(text):
    assert not has_subject(refine(text))


@pytest.mark.parametrize("text", ["猫", "Highlight the errors", "who am I", "ok, which port?"])
def test_a_short_prompt_can_have_a_subject(text):
    assert has_subject(refine(text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("我喜欢「深色主题」", ("深色主题",)),
        ("读了《设计模式》这本书", ("设计模式",)),
        ("使用 Visual Studio Code 编辑器", ("Visual Studio Code",)),
        ("use TypeScript and “strict mode”", ("strict mode", "TypeScript")),
        ("Where isn't the team's config", ()),
    ],
)
def test_quoted_titled_and_capitalised_phrases_are_names(text, names):
    assert refine(text).names == names


def test_meaningful_chinese_is_kept_whole():
    assert refine("用户偏好深色主题").words == ("用户偏好深色主题",)
    assert refine("单元测试").words == ("单元测试",)
    assert refine("在线").words == ("在线",)


def test_a_query_is_cut():
    assert len(refine("word " * 10_000).text) <= MAX_CHARACTERS


def test_a_category_counts_as_far_as_the_query_is_about_it():
    assert refine("我是谁").categories == {Category.IDENTITY: 1}
    assert refine("my preferences for hotels").categories == {Category.PREFERENCE: 0.5}


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("what broke on 3 March, 2025?", "2025-03-03", "2025-03-04"),
        ("since Dec 31st 2024", "2024-12-31", "2025-01-01"),
        ("in December 2025", "2025-12-01", "2026-01-01"),
        ("on 2026-02-07", "2026-02-07", "2026-02-08"),
        ("2025年8月的故障", "2025-08-01", "2025-09-01"),
        ("on february 29", "2024-02-29", "2024-03-01"),
        ("in april", "2026-04-01", "2026-05-01"),
        ("昨天做了什么", "2026-06-09", "2026-06-10"),
        ("3 days ago", "2026-06-07", "2026-06-08"),
        ("last year", "2025-01-01", "2026-01-01"),
    ],
)
def test_dates_in_a_query(text, start, end):
    span = date_phrases.spans(text, NOW)[-1]
    assert (str(span.start.date()), str(span.end.date())) == (start, end)


@pytest.mark.parametrize("text", ["may I deploy", "port 2024", "on 2026-13-45", "31 February 2026"])
def test_what_is_no_date(text):
    assert date_phrases.spans(text, NOW) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Alice leads the Atlas team with Li Wei", ["Alice", "Atlas", "Li Wei"]),
        ("Always run pytest. The Billing API is slow", ["Billing API", "pytest"]),
        ("我叫王小明，喜欢《三体》", ["三体", "王小明"]),
        ("the gateway, aka portcullis", ["portcullis"]),
        ("Keep functions short, and don't nest", []),
    ],
)
def test_names_in_a_memory(text, names):
    assert mentions.extract(text) == names


def test_an_english_model_is_shown_only_what_it_can_read():
    shown, readable_share = glossary.in_english("Redis 缓存的过期玄机")
    assert shown.split() == ["Redis", "cache", "expire"]
    assert readable_share == 0.75
    assert glossary.in_english("Привет")[1] == 0
    assert glossary.in_english("plain café") == ("plain café", 1)
