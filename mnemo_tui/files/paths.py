"""Where mnemo keeps its data."""

import errno
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Paths:
    home: Path
    config: Path
    model_cache: Path

    @classmethod
    def locate(
        cls, home: Path | None = None, config: Path | None = None, model_cache: Path | None = None
    ) -> Self:
        """Find mnemo's paths.

        Arguments win over the environment, and that over the platform's user folders.
        """
        home = home or _from_environment("MNEMO_HOME")
        home, config_folder = (home, home) if home else _user_folders()
        found = (
            home,
            config or _from_environment("MNEMO_CONFIG") or config_folder / "config.toml",
            model_cache or _hugging_face_cache(),
        )
        return cls(*(path.expanduser().absolute() for path in found))

    def as_environment(self) -> dict[str, str]:
        """The variables with which another process finds these same paths."""
        return {
            "MNEMO_HOME": str(self.home),
            "MNEMO_CONFIG": str(self.config),
            "HF_HUB_CACHE": str(self.model_cache),
        }

    def as_options(self) -> list[str]:
        """The same as `as_environment`, for a command line."""
        options = {"--home": self.home, "--config": self.config, "--model-cache": self.model_cache}
        return [part for name, path in options.items() for part in (name, str(path))]

    @property
    def database(self) -> Path:
        return self.home / "mnemo.db"

    @property
    def backups(self) -> Path:
        return self.home / "backups"

    @property
    def evidence(self) -> Path:
        return self.home / "evidence"

    @property
    def log(self) -> Path:
        return self.home / "errors.log"


def make_private_folder(folder: Path) -> Path:
    """Create the folder, and any missing parent, for the user's eyes only."""
    if folder.is_file():
        raise NotADirectoryError(errno.ENOTDIR, "it is not a folder; move it away", str(folder))
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _user_folders() -> tuple[Path, Path]:
    from platformdirs import PlatformDirs

    folders = PlatformDirs("mnemo", appauthor=False)
    return folders.user_data_path, folders.user_config_path


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value) if value else None


def _hugging_face_cache() -> Path:
    # huggingface_hub resolves this the same way, but importing it would slow every start.
    cache = _from_environment("XDG_CACHE_HOME") or Path.home() / ".cache"
    hub_home = _from_environment("HF_HOME") or cache / "huggingface"
    return _from_environment("HF_HUB_CACHE") or hub_home / "hub"


def from_address(path: str) -> str:
    """Turn the path of a file's address into the system's: `/c:/code` is `c:/code` on Windows."""
    return path[1:] if re.match(r"/[A-Za-z]:(?:[/\\]|$)", path) else path


def short_path(path: Path | str) -> str:
    home = Path.home()
    return str("~" / Path(path).relative_to(home)) if Path(path).is_relative_to(home) else str(path)


def path_from(folder: Path, path: Path) -> str:
    """The path as someone in that folder would type it."""
    is_below = path.is_relative_to(folder) and folder not in (Path.home(), *Path.home().parents)
    return str(path.relative_to(folder)) if is_below else short_path(path)


def modified_at(path: Path) -> int:
    """The time of the last write in nanoseconds, or 0 for what is not there."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
