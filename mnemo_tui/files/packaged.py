"""The protocol text and the skills that ship with mnemo."""

from pathlib import Path

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.filesync.lines import tidy_prose
from mnemo_tui.core.filesync.link import PROTOCOL

SKILL_FILE = "SKILL.md"
_MAIN_SKILL = "memory-partner"
_AT_THE_ROOT = {PROTOCOL: "CLAUDE.md.template", _MAIN_SKILL: SKILL_FILE}
_PACKAGE = Path(__file__).parents[1]
# A wheel carries copies of the files that a checkout has at its root.
ROOT = _PACKAGE / "protocol" if (_PACKAGE / "protocol").is_dir() else _PACKAGE.parent


def skill_names() -> list[str]:
    further = sorted(path.parent.name for path in ROOT.glob(f"skills/*/{SKILL_FILE}"))
    return list(dict.fromkeys([_MAIN_SKILL, *further]))


def read(name: str) -> str:
    """Read the packaged text of a skill or of the protocol.

    It is read afresh each time, so that a server started before an upgrade agrees with later ones.
    """
    check_name(name)
    path = _AT_THE_ROOT.get(name, f"skills/{name}/{SKILL_FILE}")
    return tidy_prose((ROOT / path).read_text(encoding="utf-8"))


def check_name(name: str) -> None:
    if name != PROTOCOL and name not in skill_names():
        known = ", ".join(skill_names())
        raise NotFoundError(f"there is no skill {name[:60]!r}; use one of: {known}")
