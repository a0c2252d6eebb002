"""The real release 0.1.0, built from this repository's history."""

import subprocess
import sys
from pathlib import Path

from tests.support import git

COMMIT = "1b8992d53f40a1c6c950109bc2c05f53834c7a82"


def install(folder):
    """Give its command. Call this before HOME becomes a scratch folder without pip's settings."""
    source, environment = folder / "source", folder / "venv"
    git(folder, "clone", "--quiet", "--no-checkout", Path(__file__).parents[2], source)
    git(source, "checkout", "--quiet", COMMIT)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", source], check=True)
    return environment / "bin" / "mnemo"
