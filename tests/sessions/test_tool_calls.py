import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mnemo_tui.core.model.choices import Privacy
from mnemo_tui.core.model.draft import Draft
from mnemo_tui.core.sessions import anchor_match, shell
from mnemo_tui.services.health import dream
from mnemo_tui.services.sessions import log
from tests.sessions.test_hook import imported_for
from tests.support import add_memory, git

WARNING = "Never edit a file under db/migrations"
SEED = "`make seed` wipes staging"
FIX = 'If the server dies with "address already in use", stop the old worker first'
MIGRATION = "db/migrations/001_init.sql"
PATCH = f"*** Begin Patch\n*** Update File: {MIGRATION}\n@@\n-a\n+b\n*** End Patch"
FAILURE = "OSError: [Errno 98] Address already in use"


@pytest.fixture
def repo(mnemo, make_repo):
    folder = make_repo("shop")
    for path in (MIGRATION, "src/app.py", "README.md", *(f"shop/m{n}.py" for n in range(20))):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()
    git(folder, "add", ".")
    return mnemo.at(folder)


@pytest.fixture
def store(repo):
    return lambda text, **fields: add_memory(repo, Draft(text=text, scope="project", **fields))


@pytest.fixture
def call(hook, repo):
    def send(tool, given, name="PreToolUse", **fields):
        key = (
            "command"
            if tool in ("Bash", "Shell", "run_shell_command", "apply_patch")
            else "file_path"
        )
        event = {"cwd": str(repo.cwd), "tool_name": tool, "tool_input": {key: given}}
        return hook(name, **event | fields)

    return send


@pytest.mark.parametrize(
    ("name", "tool", "given"),
    [
        ("PreToolUse", "Read", "{root}/" + MIGRATION),
        ("PreToolUse", "Write", "{root}/db/migrations/002_new.sql"),
        ("PreToolUse", "apply_patch", PATCH),
        ("PreToolUse", "Bash", f"apply_patch <<'EOF'\n{PATCH}\nEOF"),
        ("PreToolUse", "Bash", "cd db && sed -n '1,80p' migrations/*.sql"),
        ("AfterTool", "replace", MIGRATION),
        ("postToolUse", "Write", "{root}/" + MIGRATION),
    ],
)
def test_a_files_warning_comes_once_a_session(name, tool, given, store, call, repo):
    store(WARNING)
    given = given.replace("{root}", str(repo.cwd))

    assert call("Read", "README.md") == ""
    assert WARNING in call(tool, given, name)
    assert call(tool, given, name) == ""
    assert WARNING in call(tool, given, name, session_id="s2")


@pytest.mark.parametrize(
    ("anchor", "line", "fits"),
    [
        ("make seed", "cd api && ENV=x make -j4 clean seed | tail", True),
        ("make seed", "make seeds", False),
        ("make seed", "sudo -u deploy timeout 1.5m make seed", True),
        ("make seed", "docker compose exec -T app make seed", True),
        ("make seed", "docker build -t make seed", False),
        ("make seed", 'grep -r "make seed" docs; echo make seed', False),
        ("git push --force", "git -C api push origin main -f", True),
        ("git push --force", "git push origin main", False),
        ("git push", "git stash push", False),
        ("npm run deploy <stage>", "npm run deploy prod", True),
        ("pnpm run lint", "pnpm lint --fix", True),
        ("uv run pytest", "pytest -x tests", True),
        ("./bin/reset", "bin/reset --all", True),
        ("git status", "git status", False),
        ("git <anything>", "git commit", False),
    ],
)
def test_a_command_anchor_fits_the_runs_that_it_means(anchor, line, fits):
    runs = (run for step in shell.steps(line) for run in shell.runs(step))

    assert any(anchor_match.is_run_by(anchor, run) for run in runs) is fits


@pytest.mark.parametrize(
    ("anchor", "path", "fits"),
    [
        ("*.sql", "db/a.sql", True),
        ("db/*.sql", "db/old/a.sql", False),
        ("db/**/*.sql", "db/a.sql", True),
        ("**/models.py", "shop/old_models.py", False),
        ("app/[id]/*", "app/[id]/page.tsx", True),
    ],
)
def test_a_glob_covers_what_it_would_in_git(anchor, path, fits):
    assert anchor_match.covers(anchor, path) is fits


@pytest.mark.parametrize(
    ("name", "tool", "result"),
    [
        ("PostToolUseFailure", "Bash", {"error": f"Exit code 1\n{FAILURE}"}),
        ("PostToolUse", "Bash", {"tool_response": {"stdout": "", "stderr": FAILURE}}),
        ("PostToolUse", "Bash", {"tool_response": "ok\n" * 99_000 + FAILURE}),
        ("AfterTool", "run_shell_command", {"tool_response": {"llmContent": FAILURE}}),
        ("postToolUse", "Shell", {"tool_output": json.dumps({"stdout": FAILURE})}),
        ("postToolUseFailure", "Shell", {"error_message": FAILURE}),
    ],
)
def test_a_known_error_brings_its_fix(name, tool, result, store, call):
    store(FIX)

    assert "stop the old worker" in call(tool, "python serve.py", name, **result)


def test_code_that_holds_the_message_and_another_type_error_bring_nothing(store, call):
    store(FIX)
    store("A TypeError about naive and aware datetimes means that the fixture lacks a zone")

    def ran(command, output):
        return call("Bash", command, "PostToolUse", tool_response=output)

    assert ran("git diff | head", f"+ raise {FAILURE}") == ""
    assert ran("pytest", "TypeError: 'NoneType' object is not callable") == ""
    assert "zone" in ran(
        "pytest", "TypeError: can't compare offset-naive and offset-aware datetimes"
    )
    assert "old worker" in ran("tail server.log", FAILURE)


def test_a_whole_source_folder_or_git_is_silent_unless_it_is_meant(store, call):
    for text in ("The code lives in src/", "shop/ never modifies the index", "We use `git`"):
        store(text)
    store(f"In db/, {MIGRATION} makes the tables")
    assert call("Read", "db/seeds.sql") == ""
    assert call("Edit", "src/app.py") + call("Read", "shop/m1.py") + call("Bash", "git pull") == ""

    store("Sort the imports", paths=("src/**",))
    store("Do not edit shop/ by hand: it is generated")

    assert "Sort the imports" in call("Edit", "src/app.py")
    assert "generated" in call("Read", "shop/m1.py")


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("Run `make seed` to fill the database", False),
        ("用 `make seed` 填充数据库", False),
        (f"The schema lives in {MIGRATION}", False),
        ("There is `make seed` for sample data", False),
        ("Run `make seed` from the api folder", True),
        ("Tell Maya before you run `make seed`", True),
        ("Run `make seed` to fill the database; it takes an hour", True),
        ("运行 `make seed` 之前先备份", True),
        (f"{MIGRATION}: amounts are in cents", True),
    ],
)
def test_an_agent_is_not_told_to_do_what_it_is_doing(text, is_told, store, call):
    store(text)

    assert (text in call("Bash", f"make seed < {MIGRATION}")) is is_told


def test_a_crowded_file_gives_three_memories_with_the_warning_first_and_no_more(store, call, repo):
    store(WARNING)
    for number in range(6):
        store(f"Table {number} is created in {MIGRATION}")

    lines = call("Edit", MIGRATION).splitlines()[2:-1]

    assert len(lines) == 3
    assert WARNING in lines[0]
    assert call("Edit", MIGRATION, "PostToolUse") == ""
    [delivery] = log.report(repo, "s1").deliveries
    assert (delivery.moment, delivery.trigger, delivery.cut) == ("file", MIGRATION, 4)
    assert delivery.memories[0].reason == "names `db/migrations`"


def test_calls_made_side_by_side_bring_a_memory_once(store, call):
    store(SEED)
    call("Read", "README.md")

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda _: call("Bash", "make seed"), range(4)))

    assert sum(SEED in text for text in texts) == 1


def test_a_warning_from_the_brief_is_repeated_once_when_it_matters(store, call, hook, repo):
    store(SEED)
    assert SEED in hook("SessionStart", cwd=str(repo.cwd))

    assert SEED in call("Bash", "make seed")
    assert call("Bash", "make seed") == ""


def test_a_subagent_and_a_compacted_session_are_told_afresh(store, call, hook, repo):
    hook("SessionStart", cwd=str(repo.cwd))
    memory = store(SEED)
    call("Bash", "make seed")

    assert SEED in call("Bash", "make seed", agent_id="helper")
    hook("SessionStart", source="compact", cwd=str(repo.cwd))
    assert SEED in call("Bash", "make seed")
    assert [each.trigger for each in log.deliveries_of(repo, memory.id)].count("make seed") == 3


def test_another_projects_or_a_private_memory_stays_out(store, call, add):
    add(SEED, scope="elsewhere")
    store(WARNING, privacy=Privacy.PRIVATE)

    assert call("Bash", f"make seed {MIGRATION}") == ""


def test_not_relevant_keeps_a_memory_from_that_file_only(store, call, repo):
    memory = store(WARNING)
    call("Read", "db/migrations/README")

    log.set_irrelevant(repo, log.deliveries_of(repo, memory.id)[0].id, memory.id)

    assert call("Read", "db/migrations/README", session_id="s2") == ""
    assert WARNING in call("Read", MIGRATION, session_id="s2")


def test_dream_spares_a_warning_that_still_fires(store, call, repo, clock):
    store(SEED, importance=0.2)
    idle = store(WARNING, importance=0.2)
    clock.advance(days=3000)
    call("Bash", "make seed")

    steps = dream.run(repo, dry_run=True).steps

    assert [each.memory_id for each in steps if each.action == "archive"] == [idle.id]


def test_a_command_with_a_secret_is_not_logged(store, call, repo):
    store(SEED)

    assert SEED in call("Bash", "DB_PASSWORD=zanzibar99X make seed")
    assert "zanzibar" not in repr(log.report(repo, "s1"))


def test_the_note_lists_the_files_that_were_edited_in_the_work_tree(call, repo):
    call("Edit", "src/denied.py")
    call("Read", "README.md", "PostToolUse")
    call("write_file", "src/failed.py", "AfterTool", tool_response={"error": {"type": "x"}})
    call("Write", str(repo.cwd.parent / "scratch.txt"), "PostToolUse")
    call("apply_patch", PATCH, "PostToolUse")
    call("Bash", "sed -i s/a/b/ src/app.py >/dev/null", "PostToolUse", agent_id="helper")

    assert log.report(repo, "s1").note.files == ("src/app.py", MIGRATION)


@pytest.mark.parametrize("given", [None, 5, [], "{", {"command": "\0\ud800" + "a/" * 9000}])
def test_an_odd_call_is_no_failure(given, store, call):
    store(WARNING)

    assert call("Bash", "", "PostToolUse", tool_input=given, tool_response=given) == ""


def test_a_call_with_nothing_to_say_starts_no_git_and_no_search(store, hook, repo):
    for text in (WARNING, SEED, FIX):
        store(text)
    hook("SessionStart", cwd=str(repo.cwd))
    event = {"tool_name": "Bash", "tool_input": {"command": "make docs"}, "tool_response": "Done"}

    loaded = imported_for("PostToolUse", cwd=str(repo.cwd), **event)

    assert "mnemo_tui.services.sessions.tool_calls" in loaded
    assert not loaded & {"subprocess", "Stemmer", "mnemo_tui.services.sessions.tool_recall"}
