"""How strongly a text feels, by keywords in English and Chinese."""

import re

from mnemo_tui.core.memory import Emotion

_POSITIVE = re.compile(r"\b(?:love|great|finally|happy|excellent)\b|喜欢|太好了|终于|开心", re.I)
_NEGATIVE = re.compile(r"\b(?:hate|awful|frustrat\w+|angry|painful)\b|讨厌|崩溃|痛苦|生气", re.I)
_URGENT = re.compile(r"\b(?:urgent|asap|critical|immediately)\b|紧急|立刻|马上|[!！]", re.I)


def detect(text: str) -> Emotion:
    valence = 0.3 * (len(_POSITIVE.findall(text)) - len(_NEGATIVE.findall(text)))
    arousal = 0.25 * len(_URGENT.findall(text))
    return Emotion(round(max(-1.0, min(1.0, valence)), 2), min(1.0, arousal))
