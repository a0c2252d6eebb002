import pytest

from mnemo_tui.core.sessions import shell


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("make seed 2>&1 | tail -5", ["make seed", "tail -5"]),
        ("cd api && RAILS_ENV=test timeout 60 bundle exec rake db:drop", ["rake db:drop"]),
        ("uv run python3 -m pytest -x; ./bin/deploy.sh prod", ["pytest -x", "deploy.sh prod"]),
        ("bash -lc 'make seed' # make clean", ["make seed"]),
        ('git commit -m "Do not; make seed"', ["git commit -m Do not; make seed"]),
        ("cat > a.md <<'EOF'\nmake seed\nEOF\nls", ["cat", "ls"]),
        ("echo $(git rev-parse HEAD)", ["echo", "git rev-parse HEAD"]),
        ("make \\\n  seed 'unclosed", ["make seed unclosed"]),
    ],
)
def test_a_line_is_read_as_the_programs_that_it_runs(line, runs):
    assert [" ".join(step.words) for step in shell.steps(line)] == runs


def test_paths_follow_a_change_of_folder():
    edit, show = shell.steps("cd db && sed -i s/a/b/ 'my file.sql' && cat --from=x.sql > out.txt")

    assert edit.written == ("db/my file.sql",)
    assert (show.named, show.written) == (("db/x.sql", "db/out.txt"), ("db/out.txt",))


def test_a_change_of_folder_ends_with_its_subshell():
    steps = shell.steps("cd db; (cd old && cat a.sql); cat b.sql")

    assert [step.named for step in steps] == [("db/old/a.sql",), ("db/b.sql",)]
