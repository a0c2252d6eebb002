"""What a query or a prompt asks for, once the words that say nothing are gone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby

from mnemo_tui.core.learned import features, head
from mnemo_tui.core.model.choices import Category
from mnemo_tui.core.text import glossary, mentions, stop_words, tokens
from mnemo_tui.core.text.tokens import cues

MAX_CHARACTERS = 1000
_OPENING, _CLOSING, _MOST_READ = 350, 300, 20_000
_BRIEF_WORDS = 3

_UNSEARCHABLE = re.compile("[\0\ud800-\udfff]")
_FLAG = re.compile(r"""(?<!\S)--?[a-zA-Z][\w-]*(?:[ =](?:"[^"]*"|'[^']*'))?""")
# A skipped prompt needs none of these four, so they are not compiled ahead.
_STACK_FRAMES = r'\n[ \t]+(?:at [^\n]*|File "[^\n]*(?:\n    [^\n]*)*)'
_CHUNK = r"(?a)[\w./@#+:=-]+"
_IDENTIFIER = r"\w[./_@:=-]+\w|\d\d\d|[a-zA-Z]\d|[a-z][A-Z]"
_WHEN = r"(?i)^\W*when\b|\bhow long\b|什么时候|何时|哪一?[年天]"

_EVERYTHING = cues(r"list (?:all|every\w*)|all (?:of )?(?:the|my|our)|everything", "所有|全部|列出")
_CATEGORY_CUES = {
    Category.IDENTITY: cues(
        r"who am i|who i am|about (?:me|myself|the user)|my (?:name|identity|profile|background)"
        r"|who is the user|call me|identity",
        "我是谁|关于我|我叫什么|我的(?:名字|身份|背景)|认识我|了解我|个人信息",
    ),
    Category.CODING_STYLE: cues(
        r"cod(?:e|ing)[ _](?:style|conventions?|standards?)", "(?:代码|编码|编程)(?:风格|规范|习惯)"
    ),
    Category.TOOL_PREF: cues(r"tools|tooling|tool[ _]pref\w*", "工具"),
    Category.WORKFLOW: cues(r"workflows?", "工作流程?|工作习惯"),
    Category.PREFERENCE: cues(r"preferences|what do i (?:like|prefer)", "偏好|喜好|我喜欢什么"),
    Category.PATTERN: cues(r"patterns", "套路"),
    Category.CASE: cues(r"cases|past (?:bugs|problems)", "案例|踩过的坑"),
    Category.EVENT: cues(r"events|what happened|decisions", "事件|发生了什么"),
    Category.PROJECT: cues(
        r"about (?:this|the) (?:project|repo)|project facts", "项目(?:信息|概况)"
    ),
}


@dataclass(frozen=True)
class Query:
    text: str
    words: tuple[str, ...]
    """What it is about: folded words and runs of CJK. A pure command has none."""
    orders: tuple[str, ...]
    """Action words, such as `run` and `重构`."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Quoted, titled and capitalised phrases, as written."""
        return tuple(dict.fromkeys([*mentions.quoted(self.text), *mentions.capitalised(self.text)]))

    @cached_property
    def literals(self) -> tuple[str, ...]:
        """What a memory should hold letter for letter: quotations, paths, identifiers, numbers."""
        chunks = (chunk.strip(".:=") for chunk in re.findall(_CHUNK, self.text))
        identifiers = (chunk for chunk in chunks if re.search(_IDENTIFIER, chunk))
        return tuple(dict.fromkeys([*mentions.quoted(self.text), *identifiers]))

    @property
    def is_brief(self) -> bool:
        return len(self.words) + len(self.orders) <= _BRIEF_WORDS

    @property
    def wants_everything(self) -> bool:
        return _EVERYTHING.search(self.text) is not None

    @property
    def asks_when(self) -> bool:
        return re.search(_WHEN, self.text) is not None

    @cached_property
    def need(self) -> dict[str, float]:
        """How likely it is to be `chatter`, `routine` that no memory helps with, or `work`."""
        return need_head().probabilities(features.of_text(self.text))

    @property
    def categories(self) -> dict[Category, float]:
        """The categories that it asks about, each with the share of the query that does so."""
        size = _size(self.text)
        return {
            category: 1 - _size(cue.sub(" ", self.text)) / size if size else 1.0
            for category, cue in _CATEGORY_CUES.items()
            if cue.search(self.text)
        }


@lru_cache(maxsize=4)
def refine(raw: str) -> Query:
    text = _UNSEARCHABLE.sub(" ", _condensed(raw.strip())).strip()
    pieces = list(dict.fromkeys(_pieces(text)))
    return Query(
        text,
        words=tuple(piece for piece in pieces if piece not in stop_words.ORDERS),
        orders=tuple(piece for piece in pieces if piece in stop_words.ORDERS),
    )


def without_flags(query: Query) -> Query:
    return refine(_FLAG.sub(" ", query.text))


def has_subject(query: Query) -> bool:
    """Tell whether a query is about something, unlike chatter or a pure command with any flags."""
    return bool(query.categories or (without_flags(query).words and not is_chatter(query)))


def is_chatter(query: Query) -> bool:
    return query.need["chatter"] >= need_head().threshold


def need_head() -> head.Head:
    return head.named("need")


def _condensed(text: str) -> str:
    """Keep both ends of a long text: an error or a question often follows what was pasted."""
    if len(text) > _OPENING + _CLOSING:
        text = re.sub(_STACK_FRAMES, "", text[:_MOST_READ] + text[_MOST_READ:][-_MOST_READ:])
    return text if len(text) <= MAX_CHARACTERS else f"{text[:_OPENING]}\n{text[-_CLOSING:]}"


def _pieces(text: str) -> Iterator[str]:
    for word in tokens.words(text):
        if tokens.is_cjk(word):
            yield from _run_pieces(word)
        elif word not in stop_words.ENGLISH:
            yield word


def _run_pieces(run: str) -> Iterator[str]:
    """Split at orders and at stop words. A lone stop character may be half a word, so it stays."""
    for apart, group in groupby(glossary.cut(run, _known()), _stands_apart):
        pieces = list(group)
        for piece in pieces if apart else ["".join(pieces)]:
            if piece not in stop_words.CHINESE and not stop_words.CHINESE.issuperset(piece):
                yield piece


def _stands_apart(piece: str) -> bool:
    return piece in stop_words.ORDERS or (len(piece) > 1 and piece in stop_words.CHINESE)


def _size(text: str) -> float:
    """Measure a text, roughly in words."""
    pieces = _pieces(_EVERYTHING.sub(" ", text))
    return sum(len(each) / 2 if tokens.is_cjk(each) else 1 for each in pieces)


@cache
def _known() -> frozenset[str]:
    return glossary.chinese_words() | stop_words.ORDERS
