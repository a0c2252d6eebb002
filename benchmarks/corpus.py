"""Invented developer notes, one in five Chinese, the same for the same seed."""

import hashlib
import json
import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from benchmarks.harness import CACHE, Scratch, scratch
from mnemo_tui.core.times import stamp
from mnemo_tui.store.migrations import SCHEMA

_WORDS = {
    "syllable": "ka, lo, mi, ren, tor, vel, sun, dar, pix, om, bel, cor, fen, gal, hex, jun, lum",
    "part": "billing, search, checkout, gateway, scheduler, importer, dashboard, mailer, ledger, "
    "catalogue, login, reporting, upload, inventory, notification, audit",
    "tool": "Postgres, Redis, Kafka, pnpm, pytest, Terraform, Docker, nginx, GraphQL, Playwright, "
    "Sentry, Celery, ruff, Vite, SQLite, Grafana, Stripe, Helm, FastAPI, React",
    "thing": "invoices, sessions, thumbnails, webhooks, migrations, exports, refunds, tokens, "
    "translations, snapshots, feature flags, access logs, reports, attachments",
    "person": "Maya Chen, Tomas Berg, Priya Nair, Li Wei, Sam Okafor, Ana Duarte, Kenji Mori",
    "when": "on Fridays, after midnight, before each release, during the weekly sync, at month end",
    "fault": "a missing index, an expired certificate, a race in the cache, a wrong time zone, "
    "an unbounded queue, a stale lock file, a truncated payload",
    "模块": "支付, 搜索, 登录, 报表, 消息, 订单, 库存, 网关, 调度, 审计",
    "事物": "发票, 会话, 缩略图, 回调, 迁移脚本, 退款, 日志, 配置, 快照",
    "原因": "缺少索引, 证书过期, 缓存竞争, 时区写错, 队列积压, 连接池耗尽",
}
_CHOICES = {slot: words.split(", ") for slot, words in _WORDS.items()}
_ENGLISH = (
    "The {part} service of {name} keeps its {thing} in {tool} for {number} days",
    "{person} owns the {part} module of {name} and reviews changes to {thing}",
    "Never regenerate {thing} for {name} {when}, because {tool} runs out of memory",
    "The {name} outage in {part} was caused by {fault} and fixed by upgrading {tool}",
    "Run the {tool} checks on {name} {when}, then tell {person} about the {thing}",
    "Prefer {tool} for {thing} in {name}; it cut the {part} build to {number} seconds",
    "The {part} worker of {name} listens on port {number} and retries failed {thing}",
    "We decided to move {thing} out of {name} {part} after {person} found {fault}",
)
_CHINESE = (
    "{name} 的{模块}模块用 {tool} 保存{事物}，保留 {number} 天",
    "{name} 的{模块}故障是因为{原因}，清理{事物}后恢复",
)
_QUESTIONS = (
    "where does {name} keep its {thing}",
    "who reviews the {part} module",
    "why did {part} fail with {fault}",
    "how should I handle {thing} with {tool}",
    "{模块}模块的{事物}保存在哪里",
)
_KEYWORDS = ("{name}", "{tool}", "{thing}", "{person}", "{part} worker", "{事物}")


def _sentences(templates: tuple[str, ...], seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        slots = {slot: chance.choice(choices) for slot, choices in _CHOICES.items()}
        name = "".join(chance.choices(_CHOICES["syllable"], k=3))
        yield chance.choice(templates).format(name=name, number=chance.randrange(2, 9999), **slots)


def texts(count: int, seed: int = 1) -> list[str]:
    """Distinct texts. A shorter list is the start of a longer one."""
    distinct: dict[str, None] = {}
    source = _sentences(_ENGLISH + _CHINESE, seed)
    while len(distinct) < count:
        distinct[next(source)] = None
    return list(distinct)


def questions(count: int, seed: int = 2) -> list[str]:
    return list(islice(_sentences(_QUESTIONS, seed), count))


def keywords(count: int, seed: int = 2) -> list[str]:
    """Queries that a substring search can answer too."""
    return list(islice(_sentences(_KEYWORDS, seed), count))


def write_import_file(path: Path, count: int) -> Path:
    """Global memories in the native format, spread over the past year, twenty to a session."""
    now = datetime.now(UTC)
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts(count)):
            created_at = stamp(now - timedelta(days=365) * (1 - number / count))
            line = {
                "text": text,
                "scope": "global",
                "created_at": created_at,
                "session": f"s{number // 20}",
            }
            print(json.dumps(line, ensure_ascii=False), file=file)
    return path


@contextmanager
def filled(count: int) -> Iterator[Scratch]:
    """A scratch home whose store holds `texts(count)` with vectors. Built once, then copied."""
    schema = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(SCHEMA.rglob("*.sql")))))
    cached = CACHE / f"{count}-{schema.hexdigest()[:12]}.db"
    with scratch() as place:
        if cached.exists():
            place.paths.home.mkdir()
            shutil.copy(cached, place.paths.database)
        else:
            place.run("import", write_import_file(place.home / "memories.jsonl", count))
            CACHE.mkdir(parents=True, exist_ok=True)
            shutil.copy(place.paths.database, partial := cached.with_suffix(f".{place.home.name}"))
            partial.replace(cached)
        yield place
