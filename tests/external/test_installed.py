"""What is committed, installed outside the checkout as a user would."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.main_job import do_the_main_job

pytestmark = pytest.mark.external

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module", params=["wheel", "git"])
def package(request, tmp_path_factory):
    url = f"git+{CHECKOUT.as_uri()}"
    if request.param == "git":
        return url
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, url], check=True
    )
    return next(folder.glob("*.whl"))


# Module-scoped, so that pip runs before HOME becomes a scratch folder without its settings.
@pytest.fixture(scope="module", params=["python3.11", "python3.13"])
def command(request, package, tmp_path_factory):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not on PATH")
    environment = tmp_path_factory.mktemp("venv")
    subprocess.run([request.param, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "-q", package], check=True)
    return environment / "bin" / "mnemo"


def test_it_does_the_main_job_and_carries_its_files(command, with_model, home):
    def run(*arguments):
        return subprocess.run(
            [command, *arguments], check=True, capture_output=True, encoding="utf-8"
        ).stdout

    do_the_main_job([command], home)
    assert "meaning and keywords" in run("stats")
    run("skills", "install", "--folder", home / "skills")
    assert len(list(home.glob("skills/*/SKILL.md"))) == 2
    run("graph", "--output", home / "graph.html")
    assert "pnpm" in (home / "graph.html").read_text(encoding="utf-8")
