"""Finding the preferences, corrections and decisions that a prompt states, by rule."""

import re
from dataclasses import dataclass
from enum import StrEnum

from mnemo_tui.core.capture.implied import implied_preference
from mnemo_tui.core.model.inference import infer_category
from mnemo_tui.core.model.memory import Category
from mnemo_tui.core.text import sentences

_MOST_PER_PROMPT = 5
_LONGEST_SENTENCE = 400


class StatementKind(StrEnum):
    REQUEST = "request"
    """The user said "remember" in so many words."""
    IDENTITY = "identity"
    PREFERENCE = "preference"
    DECISION = "decision"
    CORRECTION = "correction"


@dataclass(frozen=True)
class CapturedStatement:
    text: str
    kind: StatementKind

    @property
    def category(self) -> Category:
        inferred = infer_category(self.text)
        if self.kind is StatementKind.DECISION:
            return Category.EVENT
        if self.kind is StatementKind.IDENTITY:
            return Category.IDENTITY
        is_vague = inferred in (Category.GENERAL, Category.EVENT, Category.CASE)
        return (
            Category.PREFERENCE if self.kind is StatementKind.PREFERENCE and is_vague else inferred
        )


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_PASTED = re.compile(r"```.*?(?:```|\Z)|^(?:>|    |\t)[^\n]*", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`')
# A request put as a question, and the task or the "ok?" that may follow a statement.
_POLITELY = _pattern(
    r"^(?:can|could|would|will) you (?:please )?"
    r"((?:always|never|(?:remember|keep in mind) that) [^?]*)\?*$"
)
_TAIL = _pattern(
    r", (?:ok(?:ay)?|please|got it)\?$|，(?:好吗|好不好|可以吗|知道了?吗)？?$",
    r"(?<!now on)(?<!forward)(?<!future)(?<!remember), (?:can|could|would|will) you .*",
    "(?<![以今往]后)(?<!开始)(?<!起)(?<!记住)，帮我.*",
)
_OPENER = _pattern(
    r"(?:[-*] |(?:ok(?:ay)?|also|and|but|so|oh|btw|by the way|fyi|please|thanks|great|note)\b[,:]? "
    r"|(?:remember|don['’]?t forget|make sure|be sure|I(?: want| need|['’]d like) you) to "
    r"|make sure you "
    r"|(?:另外|还有|对了|好的|顺便说一下)[，,：:]?){1,4}"
)
_REQUEST = _pattern(
    r"(?:remember|keep in mind|don['’]?t forget|for future reference)"
    r"(?: that |(?: this)?[:,] ?| )(?!to\b|when\b|how\b|what\b|the time\b)",
    r"(?:请?你要?|请|帮我)?(?:记住|记一下|记下来?)[：:，, ]?",
)
_OBJECTION = _pattern(
    r"(?:(?:no|nope|wrong|actually|correction|that['’]?s (?:wrong|not right|incorrect|outdated)"
    r"|that is (?:wrong|not right|incorrect|outdated))(?:[,:;.!]| [-—]) ?|actually "
    r"|I (?:already )?(?:told you|said)(?: before| already)?(?: to| that|[,:])? ){1,3}",
    r"(?:(?:不对|不是的?|错了|不|纠正一下|更正)[，,：:。！] ?"
    r"|其实|我(?:都|已经)?说过了?[，,]?){1,3}",
)
_SETS_RIGHT = _pattern(
    r"\b(?:instead of|rather than|uses?|should (?:be|go|use)|(?:is|are|lives?|runs?|goes) "
    r"(?:in|on|at|called|named)|we(?: \w+|['’]re (?:on|using)))\b|, not ",
    r"^(?:the|our|my) (?:\S+ ){1,3}(?:is|are) (?!still|not|wrong|broken|gone|\w+ing\b)",
    "应该|不是|用(?![了不])|改成|(?<=[^还就但可总也我])是",
)
_NOT_LASTING = _pattern(
    r"[?？]\W*$|[吗呢]\W*$",
    r"\b(?:for now|this time|this once|right now|for the moment|temporarily|just for|for today)\b",
    r"^(?:if(?! you [^,]+, (?:always|never) )|what|why|how|should|would|could|can|do you)\b",
    r"^(?:maybe|perhaps|translate)\b|\b(?:why|whether|if|what|which) (?:I|we) \w",
    r"\b(?:I|we) (?:might|may)\b",
    "这次|暂时|先别|先不|临时|^如果|^翻译|是不是|要不要|(?:什么|哪[个里些种]|怎么|多少)(?!.*[都就])",
)
# Steering of the work in hand reads like a correction, unless it says that it is to last.
_IN_HAND = _pattern(
    r"\b(?:this|these) (?:variable|function|method|line|loop|bug|error|approach|idea|change)s?\b",
    r"\bfor this\W*$|\bthe other\b|^\w+ (?:it|them)\b",
    r"^(?:let['’]?s |just )?use an? |\buse an? .* here\b",
    r"\bwith (?:your \w+|(?:option|plan|approach) \w|(?-i:[AB1-4]))\W*$|\brather not\W*$",
    "^(?:把|帮我)|另一个",
)
_FOR_GOOD = _pattern(
    r"\b(?:always|never|usually|from now on|going forward|in (?:the )?future|decided|agreed)\b",
    "以后|今后|往后|每次|永远|决定",
)
_NEEDS_CONTEXT = _pattern(
    r"^(?:that|it|those|they|this (?:is|one))\b",
    r"\b(?:prefer|like|love|hate|do|use|using|avoid|with) "
    r"(?:it|that|this|those|them|the (?:first|second|other"
    r"|last|former|latter))(?: (?:one|option|way|version|idea|approach|better|again))?(?:,|\W*$)",
    "^(?:那个|这个(?!项目|仓库)|它|这样)|(?:这个|那个|这样)(?!项目|仓库)\\w{0,2}\\W*$",
)
_CUES = {
    StatementKind.IDENTITY: _pattern(
        r"^(?:my (?:name|time ?zone|native language) is|I live in"
        r"|call me(?! (?:when|if|once|back|later)\b)|I work (?:at|as|for(?= (?-i:[A-Z])| an? ))"
        r"|I(?: am|['’]m) an? (?:[\w-]+ ){0,3}(?:developer|engineer|designer|scientist|student))\b",
        "^我(?:叫(?![你他她它])|的名字是|是一[名位]|住在|的时区是)",
    ),
    StatementKind.DECISION: _pattern(
        r"\b(?:we|I|team)(?:['’]ve| have| has)? "
        r"(?:decided|agreed|settled on|chose|standardi[sz]ed on)\b",
        r"^(?:we(?:['’]ve| have)? (?:switched|migrated) (?:from|to)|(?:our|the) decision is to) ",
        r"^(?:decision:|we(?:['’]re| are) (?:going with|switching to|moving to|sticking with)"
        r"|(?:let['’]?s|we['’]ll|we will) (?:go with|stick with|standardi[sz]e on|adopt"
        r"|use(?= .{1,60} (?:for|as) )))",
        "(?:(?<!帮)我们?|团队|最终|最后|已经?)(?:已经)?(?:决定|商定|敲定|选定)(?!不了)|^决定[用采把改：]",
    ),
    StatementKind.CORRECTION: _pattern(
        r"^(?:we )?use \S+(?: \S+){0,3}(?:, not| instead of| rather than) \S",
        r"^stop (?:using|adding|writing|putting|suggesting) ",
        "用[^，]{1,20}，(?:不要|别)用|^(?:不要|别)再?用[^，]{1,20}，[改要请]?用",
    ),
    StatementKind.PREFERENCE: _pattern(
        r"\b(?:I|we) (?:(?:really|much|strongly|generally|usually|always) )?(?:prefer|dislike)\b",
        r"^I(?: (?:\w+ly )?(?:avoid|can['’]?t stand|cannot stand)"
        r"|(?:['’]d| would) (?:rather|prefer)) ",
        r"^(?:(?:don['’]?t|do not) use|avoid using|we (?:don['’]?t |do not )?use) "
        r"(?!the |this |that )",
        r"^(?:I|we) (?:really )?(?:(?:don['’]?t |do not )?like|love|hate) (?!how|what|your|the )",
        r"^(?:(?:in|for) [^,]{1,40},? )?(?:I|we) (?:always|never|usually|only) (?:use|want|write"
        r"|run|keep|put|commit|deploy|push|merge|squash|rebase|release|review|pin|format)\b",
        r"^(?:(?:in|for|when|if|before|after) [^,]{1,60}, )?(?:please |you (?:should|must) )?"
        r"(?:always|never(?! ?mind)|prefer|don['’]?t ever) "
        # What follows must be an order, unlike "never seen that" or "always fails".
        r"(?!(?:\w+(?:ed|[^su]s)|\w{3,}ing|the (?:same|wrong)|seen|saw|been|had|heard|knew)\b)",
        r"\b(?:from now on|going forward|(?:my|our) (?:preference|convention|rule) is"
        r"|my (?:preferred|favou?rite) \w+ is)\b",
        r"^I want (?:all|every) (?:\w+ ){1,3}(?:in|to be|written)\b",
        r"^(?:in (?:the )?future|as a rule)\b",
        "我(?:个人|比较|更|一直|平时|还是){0,2}(?:不?喜欢|偏好|习惯|倾向|讨厌)",
        "我们?(?:一直|总是|一般|通常|从来?不)都?(?:使用|用|写)(?!不)",
        "^(?:不要|别|禁止)再?使?用(?![这那它了])|统一(?:使用|用)|^我们.{0,4}用的是",
        "[^目当]前[，,]?(?:都要|都得|一定要|必须|务必)",
        "^(?:请|我们?)?(?:以后|今后|往后)(?!再)|以后都|从现在(?:开始|起)|一律|永远(?:不要|别)|^请?(?:始终|每次都)",
        "^(?:请?用[中英]文(?:回答|回复|写)|我们的?(?:约定|规范)是)",
    ),
}


def extract(text: str) -> list[CapturedStatement]:
    """In the user's own words. Questions, one-off orders and pasted text are passed over."""
    found: list[CapturedStatement] = []
    objected = False
    for sentence in sentences.split(_PASTED.sub("", text)):
        if len(sentence) <= _LONGEST_SENTENCE and (statement := _read(sentence, objected)):
            found.append(statement)
        objected = _OBJECTION.fullmatch(sentence) is not None
    return list(dict.fromkeys(found))[:_MOST_PER_PROMPT]


def _read(sentence: str, objected: bool) -> CapturedStatement | None:
    """`objected`: the sentence before was a bare "No." or "That's wrong."."""
    sentence, _ = _after(_OPENER, sentence)
    sentence, objects = _after(_OBJECTION, sentence)
    sentence, requested = _after(_REQUEST, _TAIL.sub("", _POLITELY.sub(r"\1", sentence)))
    own_words = _QUOTED.sub("X", sentence)
    if _NOT_LASTING.search(own_words):
        return None
    if _NEEDS_CONTEXT.search(sentence) and ", not " not in sentence:
        return None
    kind = next((kind for kind, cue in _CUES.items() if cue.search(own_words)), None)
    if (objects or objected) and (kind or _SETS_RIGHT.search(own_words)):
        kind = StatementKind.CORRECTION
    if _IN_HAND.search(own_words) and not (requested or _FOR_GOOD.search(own_words)):
        kind = None
    if kind or requested:
        return CapturedStatement(_capitalised(sentence), kind or StatementKind.REQUEST)
    in_passing = implied_preference(sentence) if implied_preference(own_words) else None
    return CapturedStatement(in_passing, StatementKind.PREFERENCE) if in_passing else None


def _after(lead: re.Pattern[str], sentence: str) -> tuple[str, bool]:
    found = lead.match(sentence)
    return (sentence[found.end() :].lstrip(), True) if found else (sentence, False)


def _capitalised(sentence: str) -> str:
    """Only for words that are surely not a name such as `pnpm`."""
    sentence = re.sub("^not to ", "do not ", sentence)  # what "I told you" left behind
    starts_plainly = re.match(r"(?:the|we|i|my|our|use|always|never|from|don|do)\b", sentence)
    return sentence[0].upper() + sentence[1:] if starts_plainly else sentence
