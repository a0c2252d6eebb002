import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemo_tui.core.text.compare import Verdict, differs_materially, is_restatement, judge, read


def pairs(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


def verdicts(first, second):
    return {judge(read(first), read(second)), judge(read(second), read(first))}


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

CONTRADICTIONS = pairs("""
    The request timeout is 30 seconds | The request timeout is 10 seconds
    Sessions expire after two hours | A session is valid for 45 minutes
    Force-pushing to feature branches is fine | Never force-push to feature branches
    Use Redis for the job queue | Use NATS for the job queue
    Marek works at Shopify | Marek left Shopify and now works at Datadog
    Telemetry is on by default | Telemetry is off by default
    Indent with tabs | Use spaces, not tabs, for indentation
    I use tabs in Go | I use spaces in Go
    queue: Redis | queue: NATS
    Use tabs | Always use spaces
    Use pnpm, never npm | Use yarn for JS packages
    统一用 pnpm | 用 yarn 装依赖
    Images are served from S3 | Images moved off S3 and come from Cloudflare R2
    Enable strict mode | Disable strict mode
    The project uses pnpm | The project uses yarn
    Ana owns the billing service | Bo owns the billing service
    Errors go to Rollbar | We replaced Rollbar with Bugsnag for errors
    Write the docs in British English | Write the docs in American English
    Ilse is the tech lead | Ruben took over as tech lead
    用户住在杭州 | 用户住在成都
    周五可以发版 | 周五禁止发版
    缓存用的是 Memcached | 缓存用的是 Redis
    订单服务由李娜负责 | 订单服务由张伟负责
""")

DUPLICATES = pairs("""
    Use uv to manage Python packages | Python packages are managed with uv
    Don't mock the database in tests | Tests should never mock the DB
    Sessions time out after 30 minutes | The session timeout is half an hour
    Never push without asking | Ask before pushing
    函数不超过 50 行 | 每个函数最多五十行
    用户喜欢简洁的回答 | 用户偏好简短回复
""")

COMPATIBLE = pairs("""
    Use pnpm | Never use yarn
    Use JSON for logs | Use YAML for config
    We dropped support for Python 3.9 | Python 3.12 is used in CI
    The API server listens on port 8080 | The metrics server listens on port 9090
    Tracing is enabled in production | Tracing is disabled in staging
    Don't use print for logging | Use structlog for logging
    Step 1 needs a review | Step 2 needs a review
    Marek speaks Polish | Marek speaks German
    The sidebar is on the left | The sidebar is collapsible
    The free plan has 3 seats | The team plan has 20 seats
    The project depends on numpy | The project depends on pandas
    Billing is owned by Ana | Search is owned by Ana
    The billing service uses Postgres | The billing service uses Stripe
    Never deploy on Monday | Never deploy on Friday
    The worker has 4 GB of memory | The worker has 2 CPUs
    run the linter before every commit | run the tests before every commit
    生产环境禁止开 debug | 开发环境可以开 debug
    日志保留 30 天 | 备份保留 90 天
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
    assert verdicts(first, second).isdisjoint({Verdict.DUPLICATE, Verdict.ALIKE})


@pytest.mark.parametrize(("first", "second"), CONTRADICTIONS)
def test_contradictions(first, second):
    assert verdicts(first, second) == {Verdict.CONTRADICTION}


@pytest.mark.parametrize(("first", "second"), DUPLICATES)
def test_duplicates(first, second):
    assert verdicts(first, second) == {Verdict.DUPLICATE}


@pytest.mark.parametrize(("first", "second"), COMPATIBLE)
def test_compatible_statements(first, second):
    assert verdicts(first, second) <= {Verdict.VARIANT, Verdict.UNRELATED}


WORDS = (
    "use not never now from to is on 5 1.2 3pm v2 十 点半 两个 不 用 改成 库 Ana owns , . - İ ſix ²"
)
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text()


@given(SENTENCES, SENTENCES)
def test_any_texts_can_be_compared_and_none_contradicts_itself(first, second):
    assert judge(read(first), read(second)) in Verdict
    assert is_restatement(first, first)
    assert not differs_materially(first, first)
    assert judge(read(first), read(first)) is not Verdict.CONTRADICTION
