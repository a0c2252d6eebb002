"""What an agent may not store: scraps, greetings and talk about the conversation itself."""

import re

from mnemo_tui.core.errors import RefusedError
from mnemo_tui.core.text.tokens import count_cjk, words

MIN_LENGTH = 10
MIN_IMPORTANCE = 0.2
_CJK_WEIGHT = 3

_PLEASANTRY = re.compile(
    r"\b(?:hi|hello|hey|there|good (?:morning|afternoon|evening|night|job|work)|thank you|thanks?"
    r"|(?:so|very) much|a lot|ok|okay|sure|yes|yeah|yep|no|nope|great|cool|nice|perfect|awesome"
    r"|got it|(?:sounds|looks) (?:good|great)|will do|understood|noted|done|bye|goodbye|see you"
    r"|later|how are you(?: doing)?|today|you re welcome|no problem|(?:for )?(?:your|the) help"
    r"|how (?:can|may) i (?:help|assist)(?: you)?|let me know if you need anything(?: else)?"
    r"|have a (?:good|great|nice) day|to meet you|that s|that|works|to me|please|continue|go ahead"
    r"|everyone|again|and|all|lol|(?:ha)+|(?:asdf|qwerty?)+|heartbeat|"
    r"(?:i can|i ll|let me|(?:happy|glad) to) (?:help|check|do|look(?: into)?|take a look)"
    r"|(?:for|with) (?:you|that|this)|of course|tomorrow|test(?:ing)?|claude|codex|gemini)\b"
    r"|[你您]们?好|大家好|早上好|下午好|晚上好|早安|晚安|谢谢[你您]?|多谢|非常|感谢[你您]?|好的|收到"
    r"|明白|知道|没问题|再见|明天见|辛苦|不客气|在吗|继续|太好|太棒|可以|的?帮助|今天|怎么样"
    r"|[嗯哈啊呀吧啦哦了吗呢我你]"
)
_CHATTER = re.compile(
    r"(?:(?:sorry|unfortunately) )?i (?:don t|do not|can t|cannot|couldn t|could not) "
    r"(?:have|find|recall|remember) (?:any |that |the )?(?:relevant )?"
    r"(?:information|memor|record|that$|anything)"
    r"|no (?:relevant |matching )?(?:memories|results) (?:were )?found|as an ai\b"
    r"|(?:do|can) you (?:still )?(?:remember|recall)|did i (?:tell|mention)"
    r"|(?:抱歉 ?)?(?:我没有|我?(?:找不到|没有?找到))(?:任何|相关)的?(?:记忆|信息|记录)"
    r"|我不记得|你还?记得"
)


def refuse_scraps(text: str) -> None:
    stripped = text.strip()
    if len(stripped) + (_CJK_WEIGHT - 1) * count_cjk(stripped) < MIN_LENGTH:
        raise RefusedError(
            f"not stored: too short (under {MIN_LENGTH} characters); write a full statement"
        )
    if _is_noise(" ".join(words(text))):
        raise RefusedError(
            "not stored: a greeting or other noise; store a fact, preference or decision"
        )


def refuse_unimportant(importance: float) -> None:
    if 0 <= importance < MIN_IMPORTANCE:
        raise RefusedError(
            f"not stored: importance {importance:g} is under {MIN_IMPORTANCE}; "
            "store only what a later session needs"
        )


def _is_noise(spoken: str) -> bool:
    rest = _PLEASANTRY.sub("", spoken).replace(" ", "")
    return len(set(rest)) < 2 or rest.isdigit() or _CHATTER.match(spoken) is not None
