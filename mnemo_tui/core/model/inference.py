"""What is inferred from a memory's text: its category, its emotion and its place in time."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from mnemo_tui.core.learned import features, head
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.model.graph import undated
from mnemo_tui.core.model.memory import Emotion
from mnemo_tui.core.text.tokens import cues

GLOBAL_BY_DEFAULT = frozenset(
    {
        Category.IDENTITY,
        Category.PREFERENCE,
        Category.CODING_STYLE,
        Category.TOOL_PREF,
        Category.WORKFLOW,
        Category.PATTERN,
    }
)

_THIS_PROJECT = re.compile(
    r"\b(?:this|our|the current) (?:repo|repository|project|codebase|monorepo|service|app)\b"
    r"|\bhere\b|这里|这边|(?:本|这个|当前|该|此|我们的)(?:项目|仓库|代码库|工程|服务)",
    re.IGNORECASE | re.ASCII,
)

_POSITIVE = cues(
    r"lov(?:e[sd]?|ing)|great|finally|happy|glad|excellent|amazing|awesome|fantastic|wonderful"
    r"|brilliant|perfect|delight\w{0,3}|thrilled|excit(?:ed|ing)|proud|relie(?:f|ved)|grateful"
    r"|enjoy(?:s|ed)?|pleased|breakthrough|success(?:ful)?|solved",
    "喜欢|太好了|太棒|很棒|终于|开心|高兴|兴奋|激动|满意|完美|惊喜|自豪|感谢|感动|搞定|成功|顺利|爽",
)
_NEGATIVE = cues(
    r"hat(?:e[sd]?|ing)|awful|terrible|horrible|frustrat\w{1,5}|angry|furious|annoy\w{0,4}"
    r"|pain(?:ful)?|nightmare|disast(?:er|rous)|catastroph\w{1,2}|devastat\w{2,3}|worst|upset"
    r"|disappoint\w{0,4}|sad|scared|afraid|terrified|worried|anxious|stress(?:ed|ful)|exhausted"
    r"|embarrass\w{0,4}|miserable|panic(?:ked)?|damn|ugh|broken|failed|outage",
    "讨厌|崩溃|痛苦|生气|愤怒|气死|烦死|很烦|太烦|烦人|糟糕|噩梦|灾难|失望|沮丧|郁闷|难过|伤心|害怕"
    "|担心|焦虑|头疼|抓狂|绝望|恶心|受不了|坑|事故|失败",
)
_URGENT = cues(
    r"urgent(?:ly)?|asap|critical|immediately|emergency|right now|furious|panic(?:ked)?|thrilled",
    "紧急|立刻|立即|马上|赶紧|尽快|严重|火速|气死|抓狂|激动|[!！]",
)
_NEGATED = re.compile(
    r"(?:\b(?:not|never|no longer)|n['’]t) (?:(?:very|so|too|really|at all) )?$|[不没][太很是有]?$",
    re.IGNORECASE,
)
_INTENSIFIED = re.compile(
    r"(?:\b(?:very|so|really|extremely|absolutely|incredibly|totally) |非常|特别|极其|超级|真|太)$",
    re.IGNORECASE,
)
_LOOK_BACK = 24
_VALENCE_STEP, _AROUSAL_STEP = 0.3, 0.25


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


@lru_cache(maxsize=1)  # A new memory is read for its category and again for its scope.
def _features_of(text: str) -> set[int]:
    """Read a text without an observation's date, which would make any fact look like an event."""
    return features.of_text(undated(text))


def speaks_of_project(text: str) -> bool:
    """Whether the text says in so many words that it is about the project at hand."""
    return _THIS_PROJECT.search(text) is not None


def is_about_person(text: str) -> bool:
    """Whether the text is about the person, and so holds in every repository."""
    person = head.named("person")
    return person.probability(_features_of(text)) >= person.threshold


def infer_category(text: str) -> Category:
    """The likeliest category. History is never checked for being outdated, so it must be clear."""
    category = head.named("category")
    likely = category.probabilities(_features_of(text))
    if likely[Category.EVENT] + likely[Category.CASE] < category.threshold:
        del likely[Category.EVENT], likely[Category.CASE]
    return Category(max(likely, key=likely.__getitem__))


def infer_emotion(text: str) -> Emotion:
    """Rate how pleasant and how heated a text sounds.

    Denied pleasure counts as displeasure; denied displeasure and urgency count for nothing.
    """
    good, bad, urgent = (_strengths(each, text) for each in (_POSITIVE, _NEGATIVE, _URGENT))
    valence = _VALENCE_STEP * (sum(good) - sum(each for each in bad if each > 0))
    arousal = _AROUSAL_STEP * sum(each for each in urgent if each > 0)
    return Emotion(round(max(-1.0, min(1.0, valence)), 2), min(1.0, arousal))


def _strengths(pattern: re.Pattern[str], text: str) -> list[int]:
    """For each cue found: -1 if denied, 2 if stressed, otherwise 1."""
    leads = (text[max(0, cue.start() - _LOOK_BACK) : cue.start()] for cue in pattern.finditer(text))
    return [-1 if _NEGATED.search(lead) else 1 + bool(_INTENSIFIED.search(lead)) for lead in leads]


class Narrative(NamedTuple):
    """The period and the event that a memory belongs to.

    Both parts are read within a scope, so renaming a project does not disturb them.
    """

    period: str
    event: str


def infer_narrative(text: str, session: str | None, created_at: datetime) -> Narrative:
    """Place a memory in its period and event.

    The period is the quarter. The event is the session, else the day and the kind of work.
    """
    period = f"{created_at.year} Q{(created_at.month - 1) // 3 + 1}"
    if session:
        return Narrative(period, session)
    theme = next((name for name, words in _THEMES.items() if words.search(text)), "")
    return Narrative(period, f"{created_at.date()} {theme}".rstrip())
