"""What is inferred from a memory's text: its category, its emotion and its place in time."""

import re
from datetime import datetime
from typing import NamedTuple

from mnemo_tui.core.model.memory import Category, Emotion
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

_PERSON = cues(
    r"(?:i|user)(?: \w+)? (?:prefer|like|love|hate|dislike|use|live|work)s?"
    r"|my|me|i am|i'm|^prefers",
    "我(?!们)|^用户",
)
_THIS_PROJECT = re.compile(
    r"\b(?:this|our|the current) (?:repo|repository|project|codebase|monorepo|service|app)\b"
    r"|\bhere\b|这里|这边|(?:本|这个|当前|该|此|我们的)(?:项目|仓库|代码库|工程|服务)",
    re.IGNORECASE | re.ASCII,
)


# The first match wins, so the more telling cues come first.
_CUES = {
    Category.IDENTITY: cues(
        r"my name|name is|call me|i am an?|i'm an?|user is an?|i (?:live|work) (?:in|at|as|for)"
        r"|lives in (?-i:[A-Z][a-z]+)|works at (?-i:[A-Z]\w+)|works as an?"
        r"|my (?:time ?zone|pronouns|birthday|role|job)|native language",
        "我叫|名字是|我是一[名个位]|用户是|住在|我的时区|母语|角色设定",
    ),
    Category.CASE: cues(
        r"root cause|fixed by|caused by|workaround|the fix (?:is|was)|solved by|resolved by",
        "根因|原因是|解决办法|解决方法|修复方法|排查",
    ),
    Category.EVENT: cues(
        r"yesterday|today|last (?:week|month|night)|decided|migrated|released|shipped|outage"
        r"|^(?:we |i )?(?:deployed|upgraded|switched|moved|removed|added|merged|fixed|rewrote)",
        "昨天|今天|上周|上个月|决定|上线了|发布了|部署了|升级了|修复了|迁移到",
    ),
    Category.CODING_STYLE: cues(
        r"indent\w*|tabs|semicolons?|(?:single|double) quotes|docstrings?|line length"
        r"|type (?:hints|annotations)|naming|(?:camel|snake_|kebab-|pascal)case|code style"
        r"|comments|early returns?",
        "缩进|分号|[单双]引号|注释|命名|代码风格|类型注解|行宽|函数不",
    ),
    Category.WORKFLOW: cues(
        r"before (?:every |each |you |a )?(?:commit|push|merg|deploy|releas)\w*|commit messages?"
        r"|pull requests?|code reviews?|rebase|squash\w*|branch names?"
        r"|never (?:push|deploy|commit)",
        "提交之?前|提交信息|发布之?前|合并之?前|代码评审|工作流|流程",
    ),
    Category.TOOL_PREF: cues(
        r"pnpm|npm|yarn|uv|poetry|ruff|eslint|prettier|vim|neovim|emacs|vs ?code|zsh|tmux|editor"
        r"|terminal|package manager",
        "编辑器|终端|包管理",
    ),
    Category.PATTERN: cues(r"whenever|rule of thumb|the trick is|recipe", "每当|套路|通用做法"),
    Category.PREFERENCE: cues(
        r"prefer\w*|likes|i like|dislikes?|loves?|hates?|favou?rite|always|never|rather",
        "喜欢|偏好|讨厌|习惯|倾向|总是|一律|请用|不要",
    ),
}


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


def speaks_of_project(text: str) -> bool:
    """Whether the text says in so many words that it is about the project at hand."""
    return _THIS_PROJECT.search(text) is not None


def is_about_person(text: str) -> bool:
    """Whether the text is about the person, and so holds in every repository."""
    return _PERSON.search(text) is not None


def infer_category(text: str) -> Category:
    for category, pattern in _CUES.items():
        if pattern.search(text):
            return category
    return Category.PROJECT if speaks_of_project(text) else Category.GENERAL


def infer_emotion(text: str) -> Emotion:
    """Denied pleasure counts as displeasure; denied displeasure and urgency count for nothing."""
    good, bad, urgent = (_strengths(each, text) for each in (_POSITIVE, _NEGATIVE, _URGENT))
    valence = _VALENCE_STEP * (sum(good) - sum(each for each in bad if each > 0))
    arousal = _AROUSAL_STEP * sum(each for each in urgent if each > 0)
    return Emotion(round(max(-1.0, min(1.0, valence)), 2), min(1.0, arousal))


def _strengths(pattern: re.Pattern[str], text: str) -> list[int]:
    """For each cue found: -1 if denied, 2 if stressed, otherwise 1."""
    leads = (text[max(0, cue.start() - _LOOK_BACK) : cue.start()] for cue in pattern.finditer(text))
    return [-1 if _NEGATED.search(lead) else 1 + bool(_INTENSIFIED.search(lead)) for lead in leads]


class Narrative(NamedTuple):
    """Both parts are read within a scope, so renaming a project does not disturb them."""

    period: str
    event: str


def infer_narrative(text: str, session: str | None, created_at: datetime) -> Narrative:
    """The period is the quarter. The event is the session, else the day and the kind of work."""
    period = f"{created_at.year} Q{(created_at.month - 1) // 3 + 1}"
    if session:
        return Narrative(period, session)
    theme = next((name for name, words in _THEMES.items() if words.search(text)), "")
    return Narrative(period, f"{created_at.date()} {theme}".rstrip())
