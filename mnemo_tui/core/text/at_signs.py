"""Keeping an `@` in stored text from making an agent's client load the file that follows it."""

import re

_CODE_SPAN = re.compile(r"(?<![`\\])((`+)(?!`).*?(?<!`)\2(?!`))", re.DOTALL)
_PATH_START = r"(?=[\w./-]|~/)(?=[!-~])"
# Claude Code also looks at the start of each piece of Markdown, and in a list it looks into code.
_BEFORE_IN_PROSE = r"(^|[\s*_~\[\]>)]|(?<!\\)(?:\\\W)+)"
_BEFORE_IN_CODE = r"(\s)"


def escaped(text: str) -> str:
    """The text with a backslash before each `@` that would start an import."""
    return _replaced(text, "@", r"\\@", r"\\@")


def unescaped(text: str) -> str:
    return _replaced(text, r"\\@", "@", "@")


def quoted(text: str) -> str:
    """Like `escaped`, but with backticks, for a file whose formatter takes backslashes out."""
    return escaped(_replaced(text, r"(@[A-Za-z0-9./~-]*[A-Za-z0-9])", r"`\2`", r"\\\2"))


def all_escaped(text: str) -> str:
    """Escape every `@` before text, for a prompt in which an import may start within a word."""
    return re.sub(r"(?<!\\)@(?=\S)", r"\\@", text)


def _replaced(text: str, old: str, in_prose: str, in_code: str) -> str:
    if "@" not in text:
        return text
    sign = rf"(?=\\?@{_PATH_START}){old}"
    # Each span comes with its backticks once more, which are not part of the text.
    parts = _CODE_SPAN.split(text)
    prose = [re.sub(_BEFORE_IN_PROSE + sign, rf"\1{in_prose}", each) for each in parts[::3]]
    code = [re.sub(_BEFORE_IN_CODE + sign, rf"\1{in_code}", each) for each in parts[1::3]]
    return "".join(map(str.__add__, prose, [*code, ""]))
