"""Search with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.core.model.choices import Category
from mnemo_tui.services.search import explicit, for_prompt


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        pytest.param("周五发布前先清理缓存", "缓存", id="unspaced-chinese"),
        pytest.param("デプロイの前にキャッシュを消す", "キャッシュ", id="japanese"),
        pytest.param("배포 전에 캐시를 지운다", "캐시", id="korean"),
        pytest.param("我养了一只猫", "猫", id="one-character"),
        pytest.param("先用pnpm安装依赖", "pnpm", id="glued-identifier"),
        pytest.param("The café closes early", "CAFE", id="accents"),
        pytest.param('Has a 27"monitor', '27"monitor', id="syntax-quote"),
        pytest.param("The pre-push hook is slow", "pre-push", id="syntax-hyphen"),
        pytest.param("Entry point is src/app.py", "src/app.py", id="syntax-path"),
        pytest.param("We can't", "can't", id="syntax-apostrophe"),
        pytest.param("Write a -> b", "->", id="only-symbols"),
        pytest.param("Likes C++", "c++", id="plus-signs"),
        pytest.param(
            "Invoices are retried by the nightly worker",
            "which worker retries invoices",
            id="not-every-word-required",
        ),
        pytest.param("Always run tests first", "run tests", id="pure-command"),
        pytest.param("Runs on Kubernetes", "kuberntes", id="typo"),
        pytest.param("Uses pnpm", "pnmp", id="swapped-letters"),
        pytest.param("Data is in PostgreSQL", "postgres", id="prefix"),
        pytest.param("Call getUserById", "userby", id="substring"),
        pytest.param("Back up the database nightly", "数据库", id="chinese-to-english"),
        pytest.param("回滚要找运维", "rollback", id="english-to-chinese"),
    ],
)
def test_found(add, find, stored, query):
    add("Lunch happens around noon")
    add(stored)
    assert find(query) == [stored]


def test_no_query_causes_an_error(mnemo, add):
    add('a "b" AND c* NEAR(d) 缓存')
    pieces = st.sampled_from([*"\"'*^():-+#\0\ud800%_ ", "AND", "NEAR", "缓存", "in May", "我"])

    @given(st.text() | st.lists(pieces).map("".join))
    def survives(query):
        assert all(0 <= hit.score <= 1 for hit in explicit.search(mnemo, query))
        assert len(for_prompt.matches(mnemo, query, 5)) <= 1

    survives()


def test_a_rare_word_outranks_a_common_one(add, find):
    for part in ("billing", "search", "login"):
        add(f"The {part} service is slow")
    add("Larkspur needs a restart")
    assert find("larkspur service")[0] == "Larkspur needs a restart"


def test_an_exact_phrase_outranks_its_scattered_words(add, find):
    add("Always open the editor in dark mode at night")
    add("Quiet mode after dark")
    assert find('"dark mode"')[0].startswith("Always")


def test_stop_words_alone_bring_nothing_in(add, find):
    add("完全不相关的内容关于天气和食物")
    add("What is the plan")
    assert find("what is the capital of Peru") == find("这是谁的深色主题") == []


def test_a_fallback_does_not_match_by_accident(add, find):
    add("Rebase Tidepool rather than merge it into PostgreSQL")
    assert find("thanks") == find("IDE") == []
    assert len(find("sql")) == len(find("tid")) == 1


def test_tags_are_searched(add, find):
    add("Restart it twice", tags=("printer",))
    assert find("printer") == ["Restart it twice"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("who am I", "Dana, in Oslo"), ("我是谁", "Dana, in Oslo"), ("my coding style?", "Tabs")],
)
def test_a_question_about_a_category(add, find, query, expected):
    add("Dana, in Oslo", category=Category.IDENTITY)
    add("Tabs", category=Category.CODING_STYLE)
    assert find(query) == [expected]
