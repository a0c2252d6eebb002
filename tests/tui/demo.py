"""A small invented store, for the snapshots and the README's picture."""

from datetime import timedelta

from mnemo_tui.core.model.actor import USER, Actor
from mnemo_tui.core.model.memory import Category, Draft, Origin, Privacy
from mnemo_tui.services import reminders
from mnemo_tui.services.memories import checkpoints, editing
from tests.support import add_memory

CLAUDE, CODEX = Actor("agent", "claude"), Actor("agent", "codex")

# Days ago, author, category, scope, times recalled, text.
_MEMORIES = [
    (
        260,
        USER,
        "identity",
        "global",
        9,
        "Maya Lin is a backend engineer in Berlin who writes English and Chinese",
    ),
    (255, USER, "coding_style", "global", 6, "Prefer early returns to nested conditions"),
    (210, USER, "workflow", "global", 14, "Run the linter and the tests before every commit"),
    (190, CLAUDE, "project", "harbor", 0, "The staging database is reset every Sunday night"),
    (150, USER, "preference", "global", 11, "回答请用中文，代码注释和提交信息用英文"),
    (121, CODEX, "project", "atlas", 0, "Map tiles are cached in Redis for 24 hours"),
    (96, CLAUDE, "project", "harbor", 3, "The API listens on port 8410 in development"),
    (88, USER, "coding_style", "global", 5, "Write list[str], never typing.List, in type hints"),
    (
        61,
        CLAUDE,
        "case",
        "harbor",
        4,
        "Invoices were sent twice because the webhook retried; fixed by an idempotency key",
    ),
    (
        60,
        CLAUDE,
        "pattern",
        "global",
        2,
        "When a test is flaky, freeze the clock before suspecting the network",
    ),
    (47, USER, "workflow", "harbor", 7, "周五不发布；发布前先在 staging 跑一遍迁移脚本"),
    (33, CODEX, "tool_pref", "global", 3, "Use uv for Python environments and ruff for formatting"),
    (
        26,
        USER,
        "preference",
        "global",
        0,
        "Keep answers short, and show the diff before explaining it",
    ),
    (
        19,
        CLAUDE,
        "event",
        "harbor",
        2,
        "We moved the job queue from Redis to NATS after the March outage",
    ),
    (
        19,
        CLAUDE,
        "project",
        "harbor",
        5,
        "Priya Nair owns the billing service and reviews every change to NATS consumers",
    ),
    (19, CLAUDE, "case", "harbor", 1, "消息积压的根因是 NATS 消费者没有确认，已改为手动 ack"),
    (12, CODEX, "project", "atlas", 1, "The tile renderer needs GDAL 3.9 or newer"),
    (9, USER, "general", "global", 0, "Dentist on Thursday mornings, so no releases then"),
    (5, CODEX, "workflow", "global", 0, "Run the linter and the tests before every commit."),
    (3, CLAUDE, "project", "harbor", 0, "The API listens on port 8420 in development"),
    (2, CLAUDE, "pattern", "global", 0, "数据库迁移分两步：先加列并回填，下个版本再删旧列"),
    (
        1,
        CODEX,
        "preference",
        "global",
        0,
        "Maya seems to prefer small pull requests with one purpose each",
    ),
    (
        0,
        USER,
        "tool_pref",
        "global",
        12,
        "Use pnpm, never npm, and commit the lockfile with every dependency change",
    ),
]
_SESSIONS = {19: "queue migration"}
_REVIEWED_AFTER_DAYS = 7


def fill(mnemo, clock):
    """Ends with the clock where it began."""
    today = clock.now
    for place, (days, author, category, scope, recalls, text) in enumerate(_MEMORIES):
        clock.now = today - timedelta(days=days, hours=4, minutes=-place)
        writer = mnemo.acting_as(
            author if scope == "global" and days < _REVIEWED_AFTER_DAYS else USER,
            _SESSIONS.get(days),
        )
        draft = Draft(
            text=text,
            category=Category(category),
            scope=scope,
            reviewed=author is USER or days > _REVIEWED_AFTER_DAYS,
            origin=Origin(
                author=str(author),
                access_count=recalls,
                last_accessed_at=today - timedelta(hours=place + 1) if recalls else None,
            ),
        )
        last = add_memory(writer, draft)
    clock.now = today - timedelta(hours=2)
    editing.edit(mnemo, 18, privacy=Privacy.PRIVATE)
    editing.edit(mnemo, 17, text="The tile renderer needs GDAL 3.10 or newer, built with PROJ")
    editing.edit(mnemo, last.id, tags=("node", "dependencies"), importance=0.8, trust=0.85)
    editing.pin(mnemo, [3, last.id])
    checkpoints.save(
        mnemo.acting_as(CLAUDE),
        "Moved invoice retries to NATS; the old Redis worker is still deployed",
        decisions=["Keep at-least-once delivery"],
        open_loops=["Remove the Redis worker"],
        next_actions=["Load-test the new consumer"],
    )
    reminders.set_reminder(mnemo, "deploy billing", "Run the invoice migration first")
    clock.now = today
