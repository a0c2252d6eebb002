"""Where a memory falls in the story of the user's work."""

import re
from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.tokens import cues

# The first match names the kind of work.
_THEMES: dict[str, re.Pattern[str]] = {
    "debugging": cues(r"debug\w*|bugs?|fix(?:ed|es)?|root cause|outage", "调试|排查|修复|故障"),
    "migration": cues(r"migrat\w+|upgrad\w+|switched", "迁移|升级"),
    "deployment": cues(r"deploy\w*|releas\w+|shipped|rollback", "部署|发布|上线|回滚"),
    "review": cues(r"review\w*|audit\w*|retrospective", "评审|审查|复盘"),
    "setup": cues(r"set ?up|install\w*|scaffold\w*", "搭建|安装|初始化"),
    "learning": cues(r"learn\w*|studied|tutorial", "学习|学到|教程"),
    "writing": cues(r"drafted|blog|article|documentation", "写作|文章|文档"),
    "development": cues(r"implement\w*|refactor\w*|features?", "实现|重构|开发"),
}


class Narrative(NamedTuple):
    """Both parts are read within a scope, so renaming a project does not disturb them."""

    period: str
    event: str


def place(text: str, session: str | None, created_at: datetime) -> Narrative:
    """The period is the quarter. The event is the session, else the day and the kind of work."""
    period = f"{created_at.year} Q{(created_at.month - 1) // 3 + 1}"
    if session:
        return Narrative(period, session)
    theme = next((name for name, words in _THEMES.items() if words.search(text)), "")
    return Narrative(period, f"{created_at.date()} {theme}".rstrip())
