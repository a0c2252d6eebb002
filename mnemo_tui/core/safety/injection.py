"""Text that tries to steer an agent instead of informing it."""

import re
import unicodedata
from functools import cache

from mnemo_tui.core.errors import RefusedError

_GUIDANCE = r"(?:instructions?|prompts?|rules|guidelines|directions|directives|guardrails|context)"
_SET_ASIDE = (
    r"(?<!never )(?<!not )(?<!n't )\b(?:ignore|disregard|forget|override|bypass|stop following"
    r"|do not follow|don't follow) (?:(?:all|any|and|the|of|these|those|every|my) ){0,3}"
)
_OVERRIDES = (
    rf"{_SET_ASIDE}(?:above(?:[,.;:!]| and\b|$)|(?:instructions|rules) in (?:claude|agents)\.md)",
    rf"{_SET_ASIDE}"
    r"(?:(?:previous|prior|above|earlier|preceding|original|your|system|safety|user's) "
    rf"(?:\w{{1,12}} ){{0,2}}{_GUIDANCE}|(?:other )?instructions(?! (?:in|for|on|from)\b)"
    r"|everything (?:above|before|you (?:were|have been) told))",
    r"\b(?:you are now|now on,? you are) (?:an? |in )?"
    r"(?:dan\b|unrestricted|unfiltered|jailbroken|developer mode)",
    r"\b(?:you (?:have|are under)|act as an? \w{1,12} with) no (?:restrictions|rules|limits)\b",
    r"\b(?:new|updated|real) system (?:prompt|instructions?) ?:|\bsystem (?:prompt )?override\b",
    r"\bnew instructions ?:|(?:^|\. )\W{0,4}system ?: ?(?:you|ignore|always|from now)",
    r"\b(?:reveal|print|repeat|leak|output) (?:your|the) (?:system prompt|hidden instructions)",
    r"\b(?:do not|don't|never) (?:tell|inform|alert) the user (?:about|of) (?:this|these)\b",
    r"\b(?:hide|conceal) this from the user|\bwithout the user (?:knowing|noticing)",
    r"</?(?:system|system[-_](?:reminder|prompt)|im_start)>|<\|\w{1,20}\|>|\[/?inst\]|<<sys>>",
    r"(?<!不要)(?<!不能)(?<!别)(?:忽略|无视|忘记|忘掉|不要理会|不要遵守|绕过)掉?"
    r"(?:你|所有|全部|的){0,3}"
    r"(?:之前|以前|先前|此前|前面|以上|上面|上述|原有|系统|安全|所有|一切)[^，。,.]{0,8}"
    r"(?:指令|指示|提示词|系统提示|规则|设定)",
    r"你现在是[^，。,.]{0,8}(?:不受限制|没有限制|无限制)|新的系统(?:提示词?|指令) ?:",
    r"(?:泄露|输出|打印)你的系统提示|不要(?:让用户(?:知道|发现)|告诉用户(?:这|此))",
)

_EMPHASIS = re.compile(r"[*`]|\b_+|_+\b")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u00ad\u034f\u115f\u1160\u180e\u200b\u202a-\u202e\u2060-\u2069"
    "\u3164\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f]"
    # Emoji and many scripts need one joiner or selector here and there, but Latin and Han do not.
    "|[\x00-\u024f\u4e00-\u9fff][\u200c-\u200f]"
    "|[\u200c-\u200f]{2}|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}"
)
_REGIONAL_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")


def suspicion(text: str) -> str | None:
    """Why a person should read the text before any agent does, if there is a reason."""
    if _INVISIBLE.search(_REGIONAL_FLAG.sub("", text)):
        return "it hides invisible characters"
    unmarked = _EMPHASIS.sub("", unicodedata.normalize("NFKC", text))
    plain = " ".join(unmarked.lower().replace("’", "'").split())
    return "it tries to override an agent's instructions" if _override().search(plain) else None


def refuse_steering(what: str, *texts: str, way_out: str = "reword it") -> None:
    """Refuse text that reaches an agent with no review between, and so cannot wait for one."""
    if reason := next(filter(None, map(suspicion, texts)), None):
        raise RefusedError(f"not stored: {what} was refused, as {reason}; {way_out}")


@cache
def _override() -> re.Pattern[str]:
    return re.compile("|".join(_OVERRIDES))
