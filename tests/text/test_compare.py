import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.core.pairs.verdicts import Verdict, by_words
from mnemo_tui.core.text.compare import differs_materially, is_restatement


def pairs(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


RESTATEMENTS = pairs("""
    Use pnpm for JavaScript projects. | use  pnpm for javascript projects
    The user prefers short answers | User prefers short answers!
    Don't edit generated files | Please do not edit the generated files.
    Run `make lint` before each push | Before every push, always run make lint
    日志用 structlog。 | 日志用structlog
    请记住：端口是８０８０ | 端口是 8080
    We use pnpm to install packages | Use pnpm for installing packages
    Always run the linter before committing | Run the linter before you commit
    The API is listening on port 8410 | The API listens at port 8410
    The user likes dark mode | I prefer dark mode
    Never push to main | Don't push to main
    部署前要备份数据库 | 部署之前需要备份数据库
""")

MATERIALLY_DIFFERENT = pairs("""
    The timeout is 1.5 seconds | The timeout is 15 seconds
    Deploy on Fridays | Never deploy on Fridays
    Alice reviews the billing code | Bob reviews the billing code
    Install with pnpm | Install with bun
    Serve the docs over http | Serve the docs over https
    The engine is written in C | The engine is written in C++
    Prefer tabs over spaces | Prefer spaces over tabs
    The gateway calls the ledger | The ledger calls the gateway
    Migrate from MySQL to Postgres | Migrate from Postgres to MySQL
    Run the backup before the deploy | Run the backup after the deploy
    run the linter before every commit | run the tests before every commit
    周五可以发版 | 周五不可以发版
    重试三次 | 重试五次
""")

SUBTLY_DIFFERENT = pairs("""
    Alert when load > 5 | Alert when load < 5
    The offset is -5 | The offset is 5
    Delete with git branch -d | Delete with git branch -D
    Ignore .env | Ignore env
    The limit is 10 Mb | The limit is 10 MB
    We chose plan A | We chose plan
    We used Redis | We use Redis
    Backups are encrypted | Backups should be encrypted
    提交前不需要跑测试 | 提交前不要跑测试
    Tests do not always pass | Tests do not pass
    The answer is 👍 | The answer is 👎
""")


@pytest.mark.parametrize(("first", "second"), RESTATEMENTS)
def test_restatements(first, second):
    assert is_restatement(first, second)


@pytest.mark.parametrize(("first", "second"), MATERIALLY_DIFFERENT + SUBTLY_DIFFERENT)
def test_a_small_difference_in_meaning_is_no_restatement(first, second):
    assert not is_restatement(first, second)


@pytest.mark.parametrize(("first", "second"), MATERIALLY_DIFFERENT)
def test_a_number_name_or_negation_is_material(first, second):
    assert differs_materially(first, second)


WORDS = (
    "use not never now from to is on 5 1.2 3pm v2 十 点半 两个 不 用 改成 库 Ana owns , . - İ ſix ²"
)
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text()


@given(SENTENCES, SENTENCES)
def test_any_texts_can_be_compared_and_none_contradicts_itself(first, second):
    assert by_words(first, second).margin == pytest.approx(by_words(second, first).margin)
    assert is_restatement(first, first)
    assert not differs_materially(first, first)
    assert by_words(first, first).verdict is Verdict.DUPLICATE
