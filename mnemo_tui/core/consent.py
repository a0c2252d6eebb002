"""Which of a user's prompts may be captured: none with a secret, none that they took back."""

import re
from collections.abc import Iterable

from mnemo_tui.core import stop_words
from mnemo_tui.core.secrets import find_secret
from mnemo_tui.core.tokens import is_cjk, stem, surface_terms

_DO_NOT = r"(?:don['’]?t|do not|never|no need to|not to|(?:should|must) ?n['’o]t|stop)"
_IT = r"(?:this|that|it|these|those|any|anything|what|the (?:following|above|last|previous|next))"
_OPT_OUT = re.compile(
    rf"(?<!\bI )(?<!\bwe )\b{_DO_NOT} (?:ever )?(?:remember|memori[sz])(?:e|ing)?\b"
    rf"|\b{_DO_NOT} (?:ever )?(?:sav|stor|record|captur|keep|not|log)(?:e|ing)? {_IT}\b"
    rf"|\b{_DO_NOT} (?:\w+ ){{1,6}}(?:in|to|into) (?:your |the )?(?:memory|mnemo)\b"
    rf"|\b{_DO_NOT} be (?:remembered|memori[sz]ed)\b"
    rf"|(?<!n't )(?<!n’t )(?<!not )(?<!dont )(?<!never )(?<!\bI )\bforget (?:{_IT}|about|my|I"
    r"|everything)\b"
    r"|\b(?:off the record|scratch that|between (?:us|you and me)"
    r"|keep (?:this|that|it) (?:private|secret))\b"
    r"|(?:不要|不用|不必|无需|不需要|别|勿)(?:再|去|帮我|把[^，。\n]{1,20})?"
    r"(?:记(?!错|混)|(?:保存|存)(?:这|那|它|到记忆|下来))"
    r"|(?<!别)(?<!不要)(?:忘掉|忘记(?=[这那刚我上]))|当我没说",
    re.IGNORECASE,
)
_WHOLE_SESSION = re.compile(
    r"\b(?:this|our|the) (?:whole |entire )?(?:session|conversation|chat)\b"
    r"|\b(?:anything|everything|any of this|from (?:now|here) on|say next"
    r"|next (?:message|prompt))\b"
    r"|(?:这次|本次|这个|这段|整个)(?:会话|对话|聊天)|接下来|任何",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:I (?:just )?(?:said|told|wrote)|previous|earlier|above|last (?:message|prompt|one))\b"
    r"|\bscratch that\b|刚才|刚刚|上面|上一[条句]|前面|当我没说",
    re.IGNORECASE,
)
_FILLER = stop_words.ENGLISH | stop_words.CHINESE | stop_words.SMALL_TALK | {"actually", "这条"}
_SAME_SUBJECT = 0.6


def mutes_session(prompt: str) -> bool:
    """Whether the user asks that nothing of the session be kept."""
    found = _OPT_OUT.search(prompt)
    if found is None:
        return False
    return bool(_WHOLE_SESSION.search(prompt[max(0, found.start() - 30) : found.end() + 40]))


def permitted(prompts: Iterable[str]) -> list[str]:
    """Of one session's prompts, in order. In doubt, a prompt is left out."""
    kept: list[str] = []
    for prompt in prompts:
        if mutes_session(prompt):
            return []
        if _OPT_OUT.search(prompt):
            kept = _not_taken_back(kept, prompt)
        elif prompt and not find_secret(prompt):
            kept.append(prompt)
    return kept


def _not_taken_back(earlier: list[str], request: str) -> list[str]:
    """A request that names no subject means the prompt before it."""
    subject = _subject(_OPT_OUT.sub(" ", request))
    if len(subject) < 2 or _POINTS_BACK.search(request):
        earlier = earlier[:-1]
    return [
        prompt
        for prompt in earlier
        if not subject or len(subject & _subject(prompt)) < _SAME_SUBJECT * len(subject)
    ]


def _subject(text: str) -> set[str]:
    terms = (term for term in surface_terms(text) if not (is_cjk(term) and len(term) == 1))
    return {stem(term) for term in terms if term not in _FILLER}
