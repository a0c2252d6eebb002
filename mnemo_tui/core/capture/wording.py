"""The set phrases in and around a lasting statement: "from now on", "no," and "remember that"."""

import re

_OPENER = (
    r"(?:[-*] |\d+[.)] |(?:ok(?:ay)?|also|and|but|so|oh|btw|by the way|fyi|since|please|pls|thanks)"
    r"\b[,:]? |(?:can|could|would) you (?=(?:please )?(?:always|never|remember that) )"
    r"|make sure (?:to|you) |(?:另外|还有|对了|好的)[，,：:]?)*"
)
_OBJECTION = (
    r"(?:(?:no|nope|wrong|actually|again|that['’]?s (?:wrong|outdated))(?:[,:;.!]| [-—]) ?"
    r"|(?:不对|不是|错了|再说一遍)[，,：:。！] ?)*"
)
# "Remember to" and "remember when" ask for nothing to be kept, nor does 记住密码.
_REQUEST = (
    r"(?:(?:remember|keep in mind|don['’]?t forget|for future reference"
    r"|merke? dir(?: bitte)?|denk dara?n|denk dran|recuerda|ten en cuenta|retiens|retenez"
    r"|souviens-toi|lembre(?:-se)?|ricorda(?:ti)?|onthoud|zapamiętaj|запомни(?:те)?|запам['’]ятай)"
    r"(?:,? (?:that|dass|(?:de )?que|che|dat|że|что|що) | qu['’]|(?: this)? ?[:,] ?)"
    r"|remember (?=(?:i|we|my|our)\b)"
    r"|请?(?:你要?|帮我)?(?:[记記]住|记一下|记下来?)(?:[：:，, ]|(?=[我咱这這以不别]))"
    r"|(?:覚えて(?:おいて)?(?:ください)?|기억해 ?(?:줘|둬|주세요)?)[：:、,] ?)"
)
_REQUEST_AT_END = (
    r"(?:ことを?覚えて(?:おいて)?(?:ください|ね)?|[걸을를거] 기억해 ?(?:줘|둬|주세요))\W*$"
)
_INSTEAD = (
    r", not |\binstead of\b|\brather than\b|^stop \w+ing|\b(?:told you|you keep)\b|[不别]要?用|不是"
)
_LEANS_BACK = r"(?:it|its|thats|those|they|theyre)\b|that(?:'s| is| one)|它|那[个些是]|这样"
# These are surely not a name such as `pnpm`, so they may take a capital.
_PLAIN_START = r"(?:the|we|i|my|our|use|always|never|from|don|dont|do)\b"
# A phrase is one of a sentence's hundred features. As a signal, it can learn a weight of its own.
_CUES = {
    "for good": r"\b(?:from now on|going forward|in (?:the )?future)\b|一律"
    r"|(?<!\w)(?:我们?|你)?[以今往]后",
    "order": r"(?:^|[,:] |\b(?:please|pls|to|you|and) )(?:always|never) "
    r"(?!mind|the |seen|\w+(?:ed|[^s]s)\b)",
    "habit": r"\b(?:i|we) (?:\w+ly )?(?:prefer|(?:always|never|usually|only) use)\b"
    r"|我更?(?:喜欢用|习惯)",
    "decision": r"\b(?:we|team)(?:'ve| have)? (?:decided|agreed|chose|settled|switched)\b"
    r"|^let'?s use (?!an? |the )\S+ for |[们队]决定",
    "identity": r"\b(?:my name is|i live in|i work a[st])\b|^我(?:叫(?!你)|是一名)",
    "right value": r"\b(?:is|are) (?:\S+ ){0,2}\d\S*, not \d|^(?:不对|错了)，.{2,12}应该是 ?[!-~]",
    "for now": r"\b(?:for (?:now|today|the moment)|this (?:time|once)|temporarily)\b"
    r"|这次|暂时|先[别不]",
}


def cues(sentence: str) -> dict[str, float]:
    return {name: bool(re.search(f"(?i){cue}", sentence)) for name, cue in _CUES.items()}


def without_opener(sentence: str) -> str:
    """Take off "also" and "please". "Could you always …?" is no question."""
    rest = re.sub(f"(?i)^{_OPENER}", "", sentence)
    return rest.rstrip("?") if " you " in sentence.removesuffix(rest) else rest


def asks_to_remember(sentence: str) -> bool:
    """Whether the sentence asks in so many words that something be remembered."""
    rest = without_opener(sentence)
    asks = re.match(f"(?i){_REQUEST}.{{4}}", rest) or re.search(_REQUEST_AT_END, rest)
    return bool(asks) and not rest.endswith(("?", "？", "吗"))


def tidied(sentence: str) -> str:
    """Take off the phrases that lead up to the statement."""
    lead = f"(?i)^{_OBJECTION}{_OPENER}{_REQUEST}?"
    text = re.sub(lead, "", without_opener(sentence)).strip()
    return text[0].upper() + text[1:] if re.match(_PLAIN_START, text) else text


def corrects(sentence: str, before: str) -> bool:
    """Whether the sentence sets the agent right. The one before it may be a bare "No."."""
    objects = re.sub(f"(?i)^{_OBJECTION}", "", sentence) != sentence
    objected = before and re.fullmatch(f"(?i){_OBJECTION}", before)
    return bool(objects or objected or re.search(f"(?i){_INSTEAD}", sentence))


def leans_back(statement: str) -> bool:
    """Whether it opens with a word that only the sentence before explains."""
    return re.match(f"(?i){_LEANS_BACK}", statement) is not None
