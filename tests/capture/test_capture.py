import pytest

from mnemo_tui.core.capture.consent import permitted
from mnemo_tui.core.capture.statements import extract
from mnemo_tui.core.model.choices import Category, Status
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.model.selection import Selection
from mnemo_tui.services import reminders, settings
from mnemo_tui.services.capture import prompt_buffer, propose
from mnemo_tui.services.memories import admission, editing, queries
from tests.support import git

TABS = "I prefer tabs over spaces in Makefiles."
PROMPT = "UserPromptSubmit"


def pending(mnemo):
    return queries.find(mnemo, Selection(statuses=(Status.PENDING_REVIEW,)))


def on_disk(mnemo):
    return b"".join(each.read_bytes() for each in mnemo.paths.home.iterdir() if each.is_file())


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        (f"Fix the build. {TABS} Thanks!", TABS),
        ("also, never push to main", "Never push to main"),
        ("From now on, answer in French.", None),
        ("In tests, always use real files", None),
        (
            "Set it up, since I always use uv for Python",
            "I always use uv for Python",
        ),
        ("No, use pnpm instead of npm.", "Use pnpm instead of npm."),
        (
            "That's wrong. The port is 8411, not 8410.",
            "The port is 8411, not 8410.",
        ),
        ("We decided to keep SQLite for the cache.", None),
        (
            "Remember that staging resets on Mondays",
            "staging resets on Mondays",
        ),
        (
            "Don't forget: the VPN is needed for staging",
            "The VPN is needed for staging",
        ),
        ("Use httpx, not requests", None),
        ("Make sure to always add type hints", "Always add type hints"),
        ("Let's use Redis for the job queue", None),
        ("The team agreed to use squash merges", None),
        ("We switched from Redis to NATS", None),
        ("Make sure you always run ruff first", "Always run ruff first"),
        ("I want all commit messages in English", None),
        ("我们以后用 uv 管理依赖", None),
        ("别用 yarn，用 pnpm", None),
        ("My name is Mira Chen", None),
        (
            "先看下日志。我更喜欢用 pytest 写测试。",
            "我更喜欢用 pytest 写测试。",
        ),
        ("以后提交信息都用英文", None),
        ("不对，端口应该是 8411", "端口应该是 8411"),
        ("我们决定把队列换成 NATS", None),
        ("记住：发布前先清理缓存", "发布前先清理缓存"),
        (
            "Could you please always use type hints?",
            "Always use type hints",
        ),
        ("Can you remember that CI needs Node 22?", "CI needs Node 22"),
        ("I prefer pytest, can you convert these?", "I prefer pytest"),
        (
            "I told you not to use default exports",
            None,
        ),
        ("If you touch the schema, always add a migration", None),
        ("In this repo we always squash merge", None),
        ("I prefer to use a virtualenv", None),
        ("We chose Kafka for this pipeline", None),
        ('Never use "any" in TypeScript', None),
        ("My name is Dr. Li Wei", None),
        ("我们决定用 Kafka，帮我写个消费者", "我们决定用 Kafka"),
        ("提交前一定要跑测试", None),
        (
            "dont touch the changelog, i write that myself",
            "Dont touch the changelog, i write that myself",
        ),
        ("again: black, not ruff format", "black, not ruff format"),
        (
            "pls never run cargo clean, rebuild takes 20 min",
            "Never run cargo clean, rebuild takes 20 min",
        ),
        (
            "1. yes\n2. the blue one\n3. we never use floats for money",
            "We never use floats for money",
        ),
        ("Merk dir, dass der Hof um acht schließt", "der Hof um acht schließt"),
        ("Recuerda que el almacén cierra a las ocho", "el almacén cierra a las ocho"),
        ("Souviens-toi que le dépôt ferme à huit heures", "le dépôt ferme à huit heures"),
        ("Lembre-se que o depósito fecha às oito", "o depósito fecha às oito"),
        ("Запомни, что склад закрывается в восемь", "склад закрывается в восемь"),
        ("倉庫は八時に閉まることを覚えておいて", None),
        ("창고는 여덟 시에 닫는다는 걸 기억해 줘", None),
        ("这个项目统一用 ruff 格式化", None),
    ],
)
def test_statements_are_found(prompt, text):
    assert [each.text for each in extract(prompt)] == [text or prompt]
    assert permitted([prompt]) == [prompt]


@pytest.mark.parametrize(
    "prompt",
    [
        "Add a retry to the upload function",
        "Do you think I prefer tabs?",
        "Remember when the build broke",
        "Remember to update the changelog",
        "No, the build is still failing",
        "Never mind, go on",
        "This test always fails on CI",
        "Always fails with a timeout",
        "I prefer the second one",
        "I like how you did that",
        "No, that didn't work",
        "No, try again",
        "I prefer verbose logs for now",
        "Translate:\n```\nI prefer tea to coffee\n```",
        "> We decided to raise prices\nSummarise that mail",
        "你还记得我喜欢什么编辑器吗",
        "这次我喜欢简单一点的方案",
        "帮我修复登录页面的报错",
        'Add a test that "I prefer tabs" is parsed',
        "Write a post about why we chose Rust",
        "Never seen this error before",
        'Write a comment above it: "never call this from a signal handler"',
        "write a comment saying we always flush before closing",
        "add this comment:\nNever retry here, the call is not idempotent.",
        "I want the tiles to always be square",
        "记住密码的勾选框点不了",
        "I never understood closures",
        "Let's go with option 2",
        "Actually, use a for loop here",
        "No, put it in the header instead of the footer",
        "I would prefer a shorter name for this variable",
        "Call me when it's done",
        "不对，还是报错",
        "不，不用了",
        "帮我决定用哪个库",
        "我喜欢这个方案",
    ],
)
def test_tasks_questions_and_pasted_text_are_not(prompt):
    assert extract(prompt) == []


@pytest.mark.parametrize(
    ("request_", "kept"),
    [
        ("Don't remember this: I always skip the review", 2),
        ("I always skip the review, but please do not save that", 2),
        ("Off the record, we decided to cut the team", 2),
        ("别记这个：我喜欢周五下午摸鱼", 2),
        ("Oh, don't remember that.", 1),
        ("Forget what I just said", 1),
        ("刚才那句不要记住", 1),
        ("Please don't remember my green tea habit", 1),
        ("Don't remember anything from this session", 0),
        ("这次对话的内容都不要记", 0),
    ],
)
def test_what_the_user_takes_back_is_not_kept(request_, kept):
    earlier = [TABS, "I always drink green tea"]

    assert permitted([*earlier, request_]) == earlier[:kept]


@pytest.mark.parametrize(
    "request_",
    [
        "I don\u2019t want you to remember this.",
        "I don't want this saved",
        "I'd rather you didn't remember it",
        "Keep this out of your memory",
        "Do NOT  capture",
        "Don't write this down",
        "(don't persist)",
        "请不要保存",
        "不要写入记忆",
        "这句话不要被记住",
        "我不想让你记住这个",
        "这个don't remember",
        "Merk dir das bitte nicht",
        "No recuerdes esto",
        "Не запоминай это",
        "これは覚えないで",
    ],
)
def test_a_request_not_to_remember_is_heard_however_it_is_put(request_):
    assert permitted([f"{TABS} {request_}"]) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "I don't remember the flag's name",
        "Don't forget that CI is slow",
        "Never store passwords in plain text",
        "别忘记这个分支",
        "错误和警告要分别记录",
    ],
)
def test_talk_of_remembering_is_no_request_to_forget(prompt):
    assert permitted([TABS, prompt]) == [TABS, prompt]


def test_prompts_wait_until_the_session_ends_and_then_for_review(mnemo, hook, make_repo):
    repo = str(make_repo("api"))
    hook(PROMPT, "codex", prompt=TABS, cwd=repo)
    hook(PROMPT, "codex", prompt="We decided to keep SQLite for the cache.", cwd=repo)
    hook("SessionEnd", session_id="another")
    assert pending(mnemo) == []

    hook("SessionEnd")

    tabs, decision = pending(mnemo)
    assert (tabs.text, tabs.scope, tabs.author, tabs.session) == (
        TABS,
        "global",
        "agent:codex",
        "s1",
    )
    assert (decision.category, decision.scope, decision.reviewed) == (Category.EVENT, "api", False)
    assert "tabs" not in hook("SessionStart")


def test_a_full_or_old_buffer_is_emptied(mnemo, agent, clock):
    busy, abandoned = agent.acting_as(agent.actor, "a"), agent.acting_as(agent.actor, "b")
    prompt_buffer.add(abandoned, "Never push to main on Fridays")
    for prompt in (TABS, *(f"step {n}" for n in range(prompt_buffer.FULL_AT - 1))):
        prompt_buffer.add(busy, prompt)
    prompt_buffer.flush_old(mnemo)
    assert [each.text for each in pending(mnemo)] == [TABS]

    clock.advance(hours=1)
    prompt_buffer.flush_old(mnemo)

    assert len(pending(mnemo)) == 2


def test_a_running_sessions_latest_prompt_can_still_be_taken_back(mnemo, agent, clock):
    session = agent.acting_as(agent.actor, "a")
    prompt_buffer.add(session, TABS)
    clock.advance(minutes=29)
    prompt_buffer.add(session, "I prefer a nap at noon")
    clock.advance(minutes=2)

    prompt_buffer.flush_old(mnemo)
    prompt_buffer.add(session, "Don't remember that")
    prompt_buffer.flush(mnemo, "a")

    assert [each.text for each in pending(mnemo)] == [TABS]


def test_a_decision_stays_with_its_project_when_the_worktree_is_gone(mnemo, hook, make_repo):
    repo = make_repo("api")
    git(repo, "worktree", "add", "../spike")
    hook(PROMPT, prompt="We decided to keep SQLite for the cache.", cwd=str(repo.parent / "spike"))
    git(repo, "worktree", "remove", "../spike")

    hook("SessionEnd")

    assert [each.scope for each in pending(mnemo)] == ["api"]


def test_a_secret_never_enters_the_buffer(mnemo, hook, add):
    add("Keeps the store open, and so its write-ahead log")
    key = "AKIA" + "Q7" * 8

    hook(PROMPT, prompt=f"Always use {key} for uploads")
    hook(PROMPT, prompt="Don't remember this: I always nap at noon")

    assert key.encode() not in on_disk(mnemo)
    assert b"nap at noon" not in on_disk(mnemo)


def test_a_session_that_is_off_the_record_stays_so(mnemo, hook):
    for prompt in (TABS, "Don't remember anything from this chat", "I prefer a nap at noon"):
        hook(PROMPT, prompt=prompt)

    hook("SessionEnd")

    assert pending(mnemo) == []


def test_our_own_injected_text_is_never_captured(mnemo, hook, add):
    memory = add(f"Style notes.\n{TABS}")
    brief = hook("SessionStart")
    editing.edit(mnemo, memory.id, text="Something else")

    hook(PROMPT, prompt=f"{brief}\nhello")
    hook(PROMPT, prompt=TABS, agent_id="a-subagent")
    hook(PROMPT, prompt="- [#7, 2d ago] I prefer green tea to coffee")
    hook("SessionEnd")

    assert pending(mnemo) == []


def test_capture_can_be_switched_off(mnemo, hook):
    settings.change(mnemo, "hooks.capture", "off")

    hook(PROMPT, prompt=TABS)
    assert TABS.encode() not in on_disk(mnemo)
    hook("SessionEnd")

    assert pending(mnemo) == []


def test_what_is_stored_or_was_discarded_is_not_proposed_again(mnemo, agent):
    assert propose.capture_text(agent, [TABS], dry_run=True).texts == (TABS,)
    [memory] = propose.capture_text(agent, [TABS, TABS]).proposed
    editing.archive(mnemo, [memory.id])

    again = propose.capture_text(agent, [TABS])

    assert (again.proposed, again.known) == ((), 1)


def test_a_discarded_statement_is_not_proposed_in_another_project_or_wording(
    mnemo, agent, make_repo
):
    api, web = agent.at(make_repo("api")), agent.at(make_repo("web"))
    [memory] = propose.capture_text(api, ["Never squash the commits here"]).proposed
    editing.archive(mnemo, [memory.id])

    again = ["Never squash the commits here", "also, never squash commits here!"]
    assert propose.capture_text(web, again).proposed == ()
    assert propose.capture_text(web, ["Always squash the commits here"]).proposed


def test_a_proposal_that_the_user_reworded_is_not_made_again(mnemo, agent):
    [memory] = propose.capture_text(agent, [TABS]).proposed
    editing.edit(mnemo, memory.id, text="Recipes are indented with a tab")

    assert propose.capture_text(agent, [TABS]).proposed == ()


def test_a_rule_stays_in_its_project_and_keeps_the_users_sentence(mnemo, hook, make_repo):
    said = "oh and always squash merge here"
    hook(PROMPT, prompt=f"Looks fine. {said}", cwd=str(make_repo("api")))
    hook("SessionEnd")

    [memory] = pending(mnemo)
    assert (memory.text, memory.scope) == ("Always squash merge here", "api")
    assert (memory.source.session, memory.source.sentence) == ("s1", said)


def test_the_hook_hints_at_a_lasting_statement_that_is_new_and_may_be_kept(mnemo, hook, add):
    add("Never push to main")
    assert "store_memory" in hook(PROMPT, prompt=TABS)
    for prompt in ("Add a retry", "never push to main", f"Off the record: {TABS}"):
        assert "store_memory" not in hook(PROMPT, prompt=prompt)
    settings.change(mnemo, "hooks.capture", "off")
    assert "store_memory" not in hook(PROMPT, prompt="I prefer long option names")


@pytest.mark.parametrize(
    "stored",
    [
        "The user writes the changelog by hand; agents must not touch it.",
        "Leave CHANGELOG.md alone: the maintainer edits it personally.",
    ],
)
def test_what_the_agent_stored_in_its_own_words_is_not_proposed(with_model, mnemo, agent, stored):
    session = agent.acting_as(agent.actor, "a")
    prompt_buffer.add(session, "dont touch the changelog, i write that myself")
    prompt_buffer.add(session, TABS)
    admission.store(agent, Draft(text=stored))

    prompt_buffer.flush(mnemo, "a")

    assert [each.text for each in pending(mnemo)] == [TABS]


@pytest.mark.parametrize(
    "sent",
    [
        f"[SYSTEM NOTIFICATION - NOT USER INPUT]\n{TABS}",
        f"<ide_selection>{TABS}</ide_selection>\nthanks",
        f"<command-name>/x</command-name>\n<local-command-stdout>{TABS}</local-command-stdout>",
        f"This session is being continued from a previous conversation. {TABS}",
        f"# Context from my IDE setup:\n{TABS}\n## My request for Codex:\nthanks",
        f"thanks\n--- Content from referenced files ---\n{TABS}",
    ],
)
def test_text_that_nobody_typed_is_neither_searched_nor_captured(mnemo, hook, add, sent):
    add("Makefiles need tabs, never spaces, before each recipe")

    assert hook(PROMPT, prompt=sent) == ""
    assert "recipe" in hook(PROMPT, prompt="<user_query>do Makefiles need tabs?</user_query>")
    hook("SessionEnd")

    assert pending(mnemo) == []


def test_a_repeated_correction_leads_to_a_suggestion(mnemo, agent, clock):
    correction = ["No, use pnpm instead of npm."]
    [memory] = propose.capture_text(agent, correction).proposed
    editing.approve(mnemo, [memory.id])

    for _ in range(2):
        clock.advance(days=1)
        propose.capture_text(agent, correction)

    [suggestion] = reminders.fire_due(agent, "add a dependency").suggestions
    assert "pnpm" in suggestion.action


@pytest.mark.parametrize(
    "rule",
    [
        "Never log anything that contains PII",
        "Don't store anything in localStorage",
        "不要记录任何用户密码",
    ],
)
def test_a_rule_for_the_code_does_not_mute_the_session(rule):
    assert TABS in permitted([rule, TABS])
    assert permitted(["Don't save anything to memory", TABS]) == []
