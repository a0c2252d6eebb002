"""What looks like a credential in an instruction file, and is none."""

import re

from mnemo_tui.core.filesync.lines import fenced

_SHOWS_EXAMPLE = re.compile(
    r"\b(?:examples?(?!\.\w)|e\.g|looks? like|sample|format|bad|wrong|vulnerable)\b"
    r"|❌|例如|示例|错误",
    re.IGNORECASE | re.ASCII,
)
_VALUE = re.compile(r"[\w:/+.-]{8,}", re.ASCII)
_MADE_UP = re.compile(r"(?i)example|12345|abcde|abc.?(?:123|def)|123.?abc")
# Words joined by underscores are a name, and a value that a shell computes is not in the file.
_NO_VALUE = re.compile(r"(?<=`)[a-z]+(?:_[a-z]+){2,}(?=`)|[a-z/_-]{1,20}(?=\$\()")


def blanked(markdown: str) -> str:
    """Blank what only looks like a credential.

    A key must both look made up and stand in an example, since real ones get pasted into examples.
    """
    lines = markdown.split("\n")
    code, lead_in = fenced([each.lstrip() for each in lines]), ""
    for place, line in enumerate(lines):
        if place not in code and line.strip():
            lead_in = line
        kept = _NO_VALUE.sub("", line)
        if _SHOWS_EXAMPLE.search(lead_in):
            kept = _VALUE.sub(lambda found: "..." if _MADE_UP.search(found[0]) else found[0], kept)
        lines[place] = kept
    return "\n".join(lines)
