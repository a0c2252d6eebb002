"""How strongly a text feels, by keywords in English and Chinese."""

import re

from mnemo_tui.core.memory import Emotion
from mnemo_tui.core.tokens import cues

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


def detect(text: str) -> Emotion:
    """Denied pleasure counts as displeasure; denied displeasure and urgency count for nothing."""
    good, bad, urgent = (_strengths(each, text) for each in (_POSITIVE, _NEGATIVE, _URGENT))
    valence = _VALENCE_STEP * (sum(good) - sum(each for each in bad if each > 0))
    arousal = _AROUSAL_STEP * sum(each for each in urgent if each > 0)
    return Emotion(round(max(-1.0, min(1.0, valence)), 2), min(1.0, arousal))


def _strengths(pattern: re.Pattern[str], text: str) -> list[int]:
    """For each cue found: -1 if denied, 2 if stressed, otherwise 1."""
    leads = (text[max(0, cue.start() - _LOOK_BACK) : cue.start()] for cue in pattern.finditer(text))
    return [-1 if _NEGATED.search(lead) else 1 + bool(_INTENSIFIED.search(lead)) for lead in leads]
