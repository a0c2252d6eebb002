"""What the headings above a statement add to it: "Future ideas: Offline tickets"."""

import re
from collections.abc import Sequence

from mnemo_tui.core.text import tokens

_LONGEST_PATH = 120
_FEWEST_WORDS = 2
_CJK_CHARACTERS_A_WORD = 2
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+ |\d{1,2}(?:\.\d{1,2})*[.)、](?!\d)|[一二三四五六七八九十]+、)"
)
_ORNAMENT = re.compile(r"^[^\w`\[(.@/<\"'$-]+|\*\*")
_FILE_NAME = re.compile(r"(?<!\S)\S+\.(?:md|mdc|markdown)\b", re.IGNORECASE)
_ABOUT_THE_FILE = tokens.cues(
    "a|about|additional|agents?|ai|and|assistants?|best|claude|code|codex|coding|conventions?"
    "|copilot|core|critical|cursor|details|development|facts|for|gemini|general|github|global"
    "|guidance|guide(?:line)?s?|important|information|instructions?|introduction|key|llm|me"
    "|memor(?:y|ies)|misc|more|my|notes?|of|other|overview|personal|practices|preferences?"
    "|principles|project|repo(?:sitory)?|rules?|standards|style|summary|the|this|tips|to|user",
    "项目|规则|规范|约定|说明|概述|指南|通用|重要|其他|注意事项|偏好|代码|编码|风格|开发|记忆",
)
_FORBIDDING = re.compile(
    r"\W*(?:(?:things|what) (?:to )?)?(?:don['’]?ts?|do not|not to|never|avoid|anti-?patterns?"
    r"|forbidden)(?: do)?(?: this| these)?\W*|(?:禁止|不要|避免).{0,3}",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\W*(?:(?:no|do not|don['’]t|never|avoid)\b|[禁不别勿]|避免|严禁)", re.I)


def tidy(heading: str) -> str:
    """Drop a heading's number, emoji and emphasis."""
    return _NUMBERING.sub("", _ORNAMENT.sub("", heading)).strip("*_:： ")


def context(text: str, headings: Sequence[str]) -> str:
    """Join those of the headings that name a subject, unless the text opens with it.

    `headings` run from the outermost to the nearest, which is the last to be cut for length.
    """
    opening = tokens.terms(text[:_LONGEST_PATH])
    telling = [each for each in headings if _tells(each, text, opening)]
    if not telling and _is_fragment(text):
        telling = [each for each in headings if not _FILE_NAME.match(each)][-1:]
    while len(telling) > 1 and sum(map(len, telling)) > _LONGEST_PATH:
        del telling[0]
    return " > ".join(telling)


def under(context: str, text: str) -> str:
    """Put a text under its context. Code and lists start on a line of their own."""
    if not context:
        return text
    starts_block = re.match(r"```|~~~|<\w|\d{1,3}[.)] |[-*+] ", text)
    opening = context if context.endswith((":", "：")) else f"{context}:"
    return opening + ("\n" if starts_block else " " * opening.endswith(":")) + text


def _tells(heading: str, text: str, opening: Sequence[str]) -> bool:
    if _FORBIDDING.fullmatch(heading):
        # "Don't: Never skip CI" would be a double negative.
        return not _NEGATED.match(text)
    subject = tokens.terms(_ABOUT_THE_FILE.sub(" ", _FILE_NAME.sub("", heading)))
    return not set(opening[: len(subject) + 1]).issuperset(subject)


def _is_fragment(text: str) -> bool:
    spaced = sum(not tokens.is_cjk(each) for each in tokens.words(text))
    length = spaced + tokens.count_cjk(text) / _CJK_CHARACTERS_A_WORD
    return length < _FEWEST_WORDS or text.startswith(("```", "~~~"))
