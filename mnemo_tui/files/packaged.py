"""The protocol text and the skills that ship with mnemo."""

from pathlib import Path

from mnemo_tui.core.errors import NotFoundError
from mnemo_tui.core.filesync.lines import tidy_prose
from mnemo_tui.core.filesync.link import PROTOCOL

SKILL_FILE = "SKILL.md"
_MAIN_SKILL = "memory-partner"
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
    if name == PROTOCOL:
        path = ROOT / "CLAUDE.md.template"
    elif name == _MAIN_SKILL:
        path = ROOT / SKILL_FILE
    elif name in skill_names():
        path = ROOT / "skills" / name / SKILL_FILE
    else:
        known = ", ".join(skill_names())
        raise NotFoundError(f"there is no skill {name[:60]!r}; use one of: {known}")
    return tidy_prose(path.read_text(encoding="utf-8"))
