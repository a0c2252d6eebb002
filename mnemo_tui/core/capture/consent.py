"""Which of a user's prompts may be captured: none with a secret, none that they took back."""

import re
from collections.abc import Iterable, Iterator

from mnemo_tui.core.safety.secrets import find_secret
from mnemo_tui.core.text import stop_words
from mnemo_tui.core.text.tokens import is_cjk, stem, surface_terms

# Every prompt passes through here, so a pattern is compiled only once a prompt needs it.
_DO_NOT = (
    r"(?:(?:don'?t|do not)(?: (?:want|need)(?: you)? to)?|never|no need to|not to"
    r"|(?:should|must) ?n['o]t|stop|rather you (?:didn'?t|not))(?: ever)?"
)
_IT = r"(?:this|that|it|these|those|any|anything|what|the (?:following|above|last|previous|next))"
_KEEP = r"(?:sav|stor|record|captur|keep|not|log|persist|retain|memori[sz])(?:e|ing)?"
_MEMORY = r"(?:your |the |my )?(?:memory|memories|mnemo)"
_ENGLISH_OPT_OUT = (
    rf"\b(?:{_DO_NOT} (?:{_KEEP}(?: {_IT}| my pref\w+|(?= ?(?:[,.:;!)]|$)))|write \w+ down"
    rf"|(?:\w+ ){{1,6}}(?:in|to|into) {_MEMORY}|memori[sz](?:e|ing)"
    r"|(?:be|want \w+(?: to be)?) (?:remembered|memori[sz]ed|saved|stored|recorded|captured))"
    # "I don't remember" is no request, but "I don't want you to remember" is one.
    rf"|(?:(?<!\bi )(?<!\bwe ){_DO_NOT}|(?:don'?t|do not) want you to) remember(?:ing)?"
    r"|(?<!n't )(?<!not )(?<!dont )(?<!never )(?<!\bi )forget"
    rf" (?:{_IT}|about|my|i|everything)"
    rf"|(?:keep|leave) \w+ (?:private|secret|out of {_MEMORY})"
    r"|(?:off|not for) the record|scratch that|between (?:us|you and me))\b"
)
_CHINESE_OPT_OUT = (
    r"(?:不要|不用|不必|无需|不需要|不准|不许|不想让你|不希望你|(?<![分特区识类级])别|勿)"
    r"(?:再|去|被|帮我|把[^，。]{1,20})?"
    r"(?:记(?![错混])|(?:保存|存储?)(?:这|那|它|下来|(?=[，。：！,.:!）)]|$))|[写存加放保][入进到存]{1,2}记忆)"
    r"|(?<!别)(?<!不要)(?:忘掉|忘记(?=[这那刚我上]))|当我没说"
)
_OTHER_OPT_OUT = (
    r"merke? dir (?:\w+ ){0,3}nicht|nicht (?:merken|speichern)|vergiss (?:das|es)\b(?! nicht)"
    r"|\bno (?:lo )?(?:recuerdes|memorices|guardes es[to]o?)|\bolvida (?:es[to]o?|lo que)"
    r"|\bne (?:le )?(?:retiens|m.morise) (?:pas|rien)|\boublie (?:.a|ce que)\b"
    r"|\bn.o (?:se )?(?:lembre|memorize|guarde is[st]o)|\bnon (?:ricordar|memorizzar)"
    r"|не запоминай|(?<!не )забудь"
    r"|覚えないで|記憶しないで|忘れて(?![いたしま])|기억하지 ?마|잊어 ?줘"
)
_WHOLE_SESSION = (
    r"\b(?:this|our|the) (?:whole |entire )?(?:session|conversation|chat)\b"
    # "Never log anything that holds PII" is a rule for the code.
    r"|\b(?:any|every)thing(?: else| that)?(?= ?(?:[,.;!\n]|$)"
    rf"| (?:i|we|here|today|after|please|(?:in|to|into) {_MEMORY})\b)|remember (?:any|every)thing"
    r"|\b(?:any of this|from (?:now|here) on|say next"
    r"|next (?:message|prompt))\b"
    r"|(?:这次|本次|这个|这段|整个)(?:会话|对话|聊天)|接下来|任何(?:东西|内容|事|话)"
)
_POINTS_BACK = (
    r"\b(?:i (?:just )?(?:said|told|wrote)|previous|earlier|above|last (?:message|prompt|one))\b"
    r"|\bscratch that\b|刚才|刚刚|上面|上一[条句]|前面|当我没说"
)
_ASIDES = {
    "actually",
    "oh",
    "oops",
    "ok",
    "okay",
    "wait",
    "sorry",
    "thanks",
    "这条",
    "算了",
    "谢谢",
}
_FILLER = stop_words.ENGLISH | stop_words.CHINESE | _ASIDES
_SAME_SUBJECT = 0.6
# A longer prompt is mostly pasted text, and the agent would wait seconds for it to be read.
_LONGEST_READ = 50_000


def mutes_session(prompt: str) -> bool:
    """Whether the user asks that nothing of the session be kept."""
    return any(
        re.search(_WHOLE_SESSION, found.string[max(0, found.start() - 30) : found.end() + 40])
        for found in _opt_outs(prompt)
    )


def permitted(prompts: Iterable[str]) -> list[str]:
    """Pick the prompts of one session that may be kept, in order.

    In doubt, a prompt is left out.
    """
    kept: list[str] = []
    for prompt in prompts:
        if request := next(_opt_outs(prompt), None):
            if mutes_session(prompt):
                return []
            kept = _not_taken_back(kept, request)
        elif 0 < len(prompt) <= _LONGEST_READ and not find_secret(prompt):
            kept.append(prompt)
    return kept


def _opt_outs(prompt: str) -> Iterator[re.Match[str]]:
    if len(prompt) > _LONGEST_READ:  # The user's own words stand before or after a paste.
        prompt = f"{prompt[: _LONGEST_READ // 2]}\n{prompt[-_LONGEST_READ // 2 :]}"
    plain = re.sub(r"[ \t]+", " ", prompt.lower().replace("’", "'"))
    pattern = f"{_ENGLISH_OPT_OUT}|{_OTHER_OPT_OUT}"
    if not plain.isascii():
        pattern += f"|{_CHINESE_OPT_OUT}"
    return re.finditer(pattern, plain, re.ASCII | re.MULTILINE)


def _not_taken_back(earlier: list[str], request: re.Match[str]) -> list[str]:
    """Leave out the earlier prompts that a request takes back.

    A request that names no subject means the prompt before it.
    """
    subject = _subject(request.re.sub(" ", request.string))
    if len(subject) < 2 or re.search(_POINTS_BACK, request.string):
        earlier = earlier[:-1]
    return [
        prompt
        for prompt in earlier
        if not subject or len(subject & _subject(prompt)) < _SAME_SUBJECT * len(subject)
    ]


def _subject(text: str) -> set[str]:
    terms = (term for term in surface_terms(text) if not (is_cjk(term) and len(term) == 1))
    return {stem(term) for term in terms if term not in _FILLER}
