"""A small invented store, for the snapshots and the README's picture."""

from datetime import timedelta

from mnemo_tui.core.model.actor import USER, Actor
from mnemo_tui.core.model.choices import Category, Privacy, Status
from mnemo_tui.core.model.draft import Draft, Origin
from mnemo_tui.core.model.source import Source
from mnemo_tui.core.sessions.delivery import Occasion, Offer
from mnemo_tui.services import reminders
from mnemo_tui.services.memories import admission, checkpoints, editing
from mnemo_tui.services.sessions import deliveries, notes
from tests.support import add_memory, git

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


_FILES = {
    "../../.claude/CLAUDE.md": "- Answer briefly.\n",
    "CLAUDE.md": """\
# Harbor

Billing for the ferry company. Conventions are in @docs/style.md.

## Commands

- Run `make test` before **every** commit.
- Load sample data with `make seed`.
- Retries are in `billing/retry.py`.
""",
    "AGENTS.md": "- Amounts are whole cents.\n",
    "docs/style.md": "- 金额一律用整数的分。\n",
    ".claude/rules/sql.md": "---\npaths: db/**\n---\nName every constraint.\n",
    ".claude/skills/release/SKILL.md": "---\nname: release\ndescription: Cut a release\n---\n",
    "Makefile": "test:\n",
    "billing/retries.py": "",
    "db/migrations/001.sql": "",
}


def open_project(mnemo, clock):
    """After `fill`: harbor's checkout, with two sessions. Returns the store as seen from there."""
    root, today = mnemo.cwd / "code" / "harbor", clock.now
    for name, text in _FILES.items():
        (path := (root / name).resolve()).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    git(root, "init", "--initial-branch", "main")
    here = mnemo.at(root)

    clock.now = today - timedelta(days=1)
    codex = here.acting_as(CODEX, "7c41e0b2-session")
    rule = "Never edit a file under `db/migrations`; add a **new** migration instead"
    guard = admission.store(here, Draft(text=rule, category=Category.PROJECT)).memory
    _start(codex, "Move the invoice retries to NATS")
    notes.end_turn(codex, "Retries go through NATS. The Redis worker is still deployed.")
    notes.close(codex)

    clock.now = today - timedelta(minutes=3)
    claude, prompt = here.acting_as(CLAUDE, "3f9c77ad-session"), "Why was invoice 4411 sent twice?"
    _start(claude, prompt)
    found = Offer(9, "shares the words invoices, sent, twice (score 0.81)", "words invoic")
    deliveries.record(claude, Occasion.PROMPT, "x" * 212, [found])
    file = "db/migrations/001.sql"
    warning = Offer(guard.id, "is about `db/migrations`", "path db/migrations")
    deliveries.record(claude, Occasion.FILE, "x" * 160, [warning], trigger=file)
    notes.add_edits(claude, ["billing/retries.py"])
    notes.end_turn(claude, "The webhook had no idempotency key, so I added one.")
    said = Source(sentence="pls never replay webhooks on prod", session=claude.session)
    proposal = Draft(
        text="Never replay webhooks on prod",
        category=Category.WORKFLOW,
        scope="harbor",
        status=Status.PENDING_REVIEW,
        origin=Origin(source=said),
    )
    add_memory(claude, proposal)
    clock.now = today
    return here


def _start(session, prompt):
    brief = [Offer(23, "pinned"), Offer(3, "pinned"), Offer(15, "this project")]
    deliveries.record(session, Occasion.START, "x" * 1480, brief)
    notes.begin_turn(session, prompt)
